// Written by `atodds setup opencode`. It passes opencode's events to `atodds hook`.
import { execFile } from "node:child_process";

const PROGRAM = "atodds";
const TIMEOUT_MS = 15_000;

export const Atodds = async ({ client, directory }) => {
  const started = new Set();
  const compacted = new Set();
  const subagents = new Set();
  let hasFailed = false;

  function tell(message) {
    client.tui.showToast({ body: { message, variant: "info" } }).catch(() => {});
  }

  function run(event) {
    return new Promise((resolve, reject) => {
      const args = ["hook", "--host", "opencode"];
      const child = execFile(PROGRAM, args, { timeout: TIMEOUT_MS }, (error, output) =>
        error ? reject(error) : resolve(output),
      );
      child.stdin.on("error", () => {});
      child.stdin.end(JSON.stringify(event));
    });
  }

  async function hook(name, session, fields) {
    const scripted = process.argv.includes("run");
    const event = { hook_event_name: name, session_id: session, cwd: directory, scripted };
    try {
      const reply = JSON.parse((await run({ ...event, ...fields })) || "{}");
      if (reply.systemMessage) tell(reply.systemMessage);
      return reply.hookSpecificOutput ?? {};
    } catch {
      if (!hasFailed) tell("This project keeps its team memory in atodds, which could not be run.");
      hasFailed = true;
      return {};
    }
  }

  async function repliesTo(session, prompt) {
    const isNew = !started.has(session);
    started.add(session);
    if (subagents.has(session)) return isNew ? [await hook("SubagentStart", session)] : [];
    const replies = [];
    if (compacted.delete(session)) {
      replies.push(await hook("SessionStart", session, { source: "compact" }));
    } else if (isNew) {
      replies.push(await hook("SessionStart", session, { source: "startup" }));
    }
    replies.push(await hook("UserPromptSubmit", session, { prompt }));
    return replies;
  }

  return {
    async event({ event }) {
      if (event.type === "session.compacted") compacted.add(event.properties.sessionID);
      if (event.type === "session.created" && event.properties.info.parentID) {
        subagents.add(event.properties.info.id);
      }
    },

    async "chat.message"({ sessionID }, { message, parts }) {
      const typed = parts.filter((part) => part.type === "text" && !part.synthetic);
      const replies = await repliesTo(sessionID, typed.map((part) => part.text).join("\n"));
      const text = replies.map((reply) => reply.additionalContext ?? "").join("");
      if (text === "") return;
      // Parts are kept in the order of their ids.
      const id = `${parts.at(-1)?.id ?? "prt_"}atodds`;
      parts.push({ id, sessionID, messageID: message.id, type: "text", text, synthetic: true });
    },

    async "tool.execute.before"({ tool, sessionID }, { args }) {
      const reply = await hook("PreToolUse", sessionID, { tool_name: tool, tool_input: args });
      if (reply.permissionDecision === "deny") throw new Error(reply.permissionDecisionReason);
    },
  };
};
