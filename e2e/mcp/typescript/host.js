// The official client, in the place of a coding agent's host.
import assert from "node:assert/strict";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { BINARY } from "./workspace.js";

export const HANDSHAKE = { name: "initialize", mode: "legacy", version: "2025-11-25" };
export const STATELESS = { name: "2026-07-28", mode: { pin: "2026-07-28" }, version: "2026-07-28" };
export const ERAS = [HANDSHAKE, STATELESS];

async function connect(workspace, era, transport, { answer, modes = { form: {}, url: {} } }) {
  const client = new Client(
    { name: "test-host", version: "1.0.0" },
    { capabilities: answer ? { elicitation: modes } : {}, versionNegotiation: { mode: era.mode } },
  );
  const dialogs = [];
  if (answer) {
    client.setRequestHandler("elicitation/create", ({ params }) => {
      dialogs.push(params);
      return answer();
    });
  }
  workspace.defer(() => client.close());
  await client.connect(transport);
  assert.equal(client.getNegotiatedProtocolVersion(), era.version);

  async function succeed(name, args) {
    const result = await client.callTool({ name, arguments: args });
    assert.ok(!result.isError, JSON.stringify(result.content));
    return result;
  }
  return {
    client,
    dialogs,
    call: async (name, args = {}) => (await succeed(name, args)).structuredContent,
    context: async () => (await succeed("context", {})).content[0].text,
  };
}

/** With no `answer`, the client offers no elicitation. */
export function overStdio(workspace, era, { env, ...dialog } = {}) {
  const transport = new StdioClientTransport({
    command: BINARY,
    args: ["mcp"],
    cwd: workspace.folder,
    env: { ...workspace.env, ...env },
  });
  return connect(workspace, era, transport, dialog);
}

export function overHttp(workspace, era, { url, token, ...dialog }) {
  const headers = token ? { Authorization: `Bearer ${token}` } : {};
  const transport = new StreamableHTTPClientTransport(new URL("/mcp", url), {
    requestInit: { headers },
  });
  return connect(workspace, era, transport, dialog);
}
