import assert from "node:assert/strict";
import { test } from "node:test";
import { ERAS, overStdio } from "./host.js";
import { ADA, Workspace } from "./workspace.js";

for (const era of ERAS) {
  test(`a conflict is pinned until the person settles it in the dialog (${era.name})`, async (t) => {
    const workspace = new Workspace(t);
    workspace.turnOnDialogs();
    const content = { outcome: "b_wins", reason: "Nobody is on call at weekends" };
    const host = await overStdio(workspace, era, { answer: () => ({ action: "accept", content }) });

    assert.equal((await host.client.listTools()).tools.length, 13);

    const first = await host.call("remember", { text: "We deploy on Fridays", relayed: true });
    assert.equal(first.outcome, "stored");
    const second = await host.call("remember", {
      text: "We never deploy on Fridays",
      relayed: true,
    });
    assert.equal(second.outcome, "disputed");
    const [{ id, actionableQuestion }] = second.tensions;

    await host.call("remember", { text: "Invoices are sent monthly" });
    const pinned = await host.context();
    const [above, below] = pinned.split("### Team Memory");
    for (const part of [id, actionableQuestion, first.claim.text, second.claim.text]) {
      assert.ok(above.includes(part), pinned);
    }
    assert.match(below, /Invoices are sent monthly/);
    assert.doesNotMatch(below, /Fridays/);

    // The agent suggests the other side, so the ruling shows whose answer counted.
    const settled = await host.call("resolve_tension", {
      id,
      outcome: "a_wins",
      reason: "A guess",
    });
    assert.equal(settled.result, "resolved");
    assert.equal(host.dialogs.length, 1);
    const [{ message, requestedSchema }] = host.dialogs;
    for (const part of [actionableQuestion, first.claim.text, second.claim.text, "A guess"]) {
      assert.ok(message.includes(part), message);
    }
    assert.deepEqual(requestedSchema.required, ["outcome", "reason"]);
    // A host that accepts a form unread has no reason to send, so it cannot rule.
    const { outcome, reason } = requestedSchema.properties;
    assert.deepEqual([outcome.default, reason.default], ["a_wins", undefined]);

    const [{ status, resolution }] = workspace.records("tension");
    assert.equal(status, "resolved");
    assert.deepEqual(resolution, { ...resolution, ...content, resolvedBy: ADA });
    const [loser, winner] = workspace.records("claim");
    assert.equal(loser.status, "superseded");
    assert.deepEqual([winner.status, winner.confirmedBy], ["active", ADA]);

    const after = await host.context();
    assert.match(after, /\[confirmed\] "We never deploy on Fridays"/);
    assert.ok(!after.includes(actionableQuestion) && !after.includes(first.claim.text), after);

    const later = await host.call("remember", { text: "Backups are kept for a year" });
    assert.deepEqual([later.claim.assertedBy.kind, later.claim.humanConfirmed], ["agent", false]);
  });
}
