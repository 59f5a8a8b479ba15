// The ways in which `resolve_tension` ends without a ruling from the dialog.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { ERAS, overStdio } from "./host.js";
import { ADA, Workspace } from "./workspace.js";

const SUGGESTION = { id: "t-1", outcome: "b_wins", reason: "Nobody is on call at weekends" };
const accept = () => ({ action: "accept", content: { outcome: "a_wins", reason: "It is quiet" } });

function disputed(t, { dialogs }) {
  const workspace = new Workspace(t);
  if (dialogs) workspace.turnOnDialogs();
  workspace.openTension();
  return workspace;
}

for (const era of ERAS) {
  describe(era.name, () => {
    for (const action of ["decline", "cancel"]) {
      test(`${action} settles nothing, and files the proposal`, async (t) => {
        const workspace = disputed(t, { dialogs: true });
        const host = await overStdio(workspace, era, { answer: () => ({ action }) });

        assert.equal((await host.call("resolve_tension", SUGGESTION)).result, "proposed");
        assert.equal(host.dialogs.length, 1);
        const [{ status, proposals }] = workspace.records("tension");
        assert.deepEqual([status, proposals.map((it) => it.outcome)], ["open", ["b_wins"]]);
      });
    }

    for (const [when, dialogs, offer] of [
      ["dialogs are not turned on", false, { answer: accept }],
      ["the client has no elicitation", true, {}],
      ["the client can only open links", true, { answer: accept, modes: { url: {} } }],
    ]) {
      test(`when ${when}, a proposal waits for the person's command`, async (t) => {
        const workspace = disputed(t, { dialogs });
        const host = await overStdio(workspace, era, offer);

        const { result, command } = await host.call("resolve_tension", SUGGESTION);
        assert.equal(result, "proposed");
        assert.deepEqual(host.dialogs, []);
        const [{ status, proposals }] = workspace.records("tension");
        assert.deepEqual([status, proposals.map((it) => it.outcome)], ["open", ["b_wins"]]);

        const [program, ...args] = command.split(" ");
        assert.equal(program, "atodds");
        assert.ok(workspace.agreeAtTerminal(...args).includes(SUGGESTION.reason));
        const [{ resolution }] = workspace.records("tension");
        const { outcome, reason } = SUGGESTION;
        assert.deepEqual(resolution, { ...resolution, outcome, reason, resolvedBy: ADA });
        assert.equal((await host.call("resolve_tension", SUGGESTION)).result, "already_settled");
      });
    }

    test("a form that is accepted empty is no ruling", async (t) => {
      const workspace = disputed(t, { dialogs: true });
      const answer = () => ({ action: "accept", content: {} });
      const { client } = await overStdio(workspace, era, { answer });

      const result = await client.callTool({ name: "resolve_tension", arguments: SUGGESTION });
      assert.equal(result.isError, true);
      assert.match(result.structuredContent.error.message, /outcome/);
      assert.equal(workspace.records("tension")[0].status, "open");
    });

    test("a ruling made while the form is up stands", async (t) => {
      const workspace = disputed(t, { dialogs: true });
      const answer = () => {
        workspace.asPerson("resolve", "t-1", "--outcome", "both_retired", "--reason", "Outdated");
        return accept();
      };
      const { client } = await overStdio(workspace, era, { answer });

      const result = await client.callTool({ name: "resolve_tension", arguments: SUGGESTION });
      assert.notEqual(result.structuredContent.result, "resolved");
      assert.equal(workspace.records("tension")[0].resolution.outcome, "both_retired");
    });
  });
}
