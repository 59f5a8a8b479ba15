// Against a server, the dialog is a link and never a ruling.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { ERAS, overHttp, overStdio, STATELESS } from "./host.js";
import { Workspace } from "./workspace.js";

const SUGGESTION = { id: "t-1", outcome: "b_wins", reason: "Nobody is on call at weekends" };
const accept = () => ({ action: "accept", content: { outcome: "a_wins", reason: "It is quiet" } });

async function served(t) {
  const workspace = new Workspace(t);
  // Even this must not let a server take a ruling.
  workspace.turnOnDialogs();
  workspace.openTension();
  const [token, url] = [workspace.addAgent(), await workspace.serve()];
  const env = { ATODDS_URL: url, ATODDS_TOKEN: token };
  return { workspace, token, url, env, link: `${url}/p/default/tensions/t-1` };
}

async function assertOnlyProposes(host, { workspace, link }, { opensLink }) {
  const reply = await host.call("resolve_tension", SUGGESTION);
  assert.deepEqual([reply.result, reply.link], ["proposed", link]);
  const shown = host.dialogs.map(({ mode, url }) => ({ mode, url }));
  assert.deepEqual(shown, opensLink ? [{ mode: "url", url: link }] : []);
  const [{ status, resolution, proposals }] = workspace.records("tension");
  assert.deepEqual([status, resolution], ["open", null]);
  assert.deepEqual(
    proposals.map(({ outcome, proposedBy }) => [outcome, proposedBy]),
    [["b_wins", { name: "bot", kind: "agent" }]],
  );
}

for (const era of ERAS) {
  describe(era.name, () => {
    test("/mcp gives a proposal and a link", async (t) => {
      const server = await served(t);
      const { workspace, url, token } = server;
      const host = await overHttp(workspace, era, { url, token, answer: accept });
      // /mcp keeps no state, so it has forgotten what a handshake offered.
      await assertOnlyProposes(host, server, { opensLink: era === STATELESS });
    });

    test("/mcp shows no form to a client that has only forms", async (t) => {
      const server = await served(t);
      const { workspace, url, token } = server;
      const modes = { form: {} };
      const host = await overHttp(workspace, era, { url, token, answer: accept, modes });
      await assertOnlyProposes(host, server, { opensLink: false });
    });

    test("/mcp refuses a person's token, and none", async (t) => {
      const { workspace, url } = await served(t);
      const token = workspace.ownerToken;
      await assert.rejects(overHttp(workspace, era, { url, token }), { status: 403 });
      await assert.rejects(overHttp(workspace, era, { url }), { status: 401 });
    });

    test("stdio through a server gives a proposal and a link", async (t) => {
      const server = await served(t);
      const host = await overStdio(server.workspace, era, { env: server.env, answer: accept });
      await assertOnlyProposes(host, server, { opensLink: true });
    });

    for (const [what, args] of [
      ["a suggestion", SUGGESTION],
      ["no suggestion", { id: "t-1" }],
    ]) {
      test(`with ${what}, the agent learns of a ruling made behind the link`, async (t) => {
        const { workspace, env } = await served(t);
        const answer = () => {
          workspace.asPerson("resolve", "t-1", "--outcome", "a_wins", "--reason", "It is quiet");
          return { action: "accept" };
        };
        const host = await overStdio(workspace, era, { env, answer });

        const { result, tension } = await host.call("resolve_tension", args);
        assert.equal(result, "already_settled");
        assert.equal(tension.resolution.outcome, "a_wins");
      });
    }
  });
}
