import assert from "node:assert/strict";
import { describe } from "node:test";
import { FRIDAYS } from "../support/api.js";
import { scenario } from "../support/scenario.js";

describe("a tension", () => {
  scenario("is reopened, with its earlier ruling kept, and rated again", async ({ ana, open }) => {
    const id = await ana.tension(FRIDAYS, { impact: "low" });
    await ana.resolve(id, "a_wins", "Rollbacks are automatic");
    const tab = await open(ana, `/tensions/${id}`);
    assert.equal(await tab.button("Settle").count(), 0);
    await tab.fill({ "Why reopen it": "A rollback failed" });
    await tab.submit("Reopen");
    await tab.shows("An earlier ruling, since reopened");
    await tab.shows("A rollback failed", ".timeline");
    await tab.choose("Impact", "Critical");
    await tab.submit("Change impact");
    const { status, impact, claimB } = await ana.get(`/tensions/${id}`);
    assert.deepEqual([status, impact, claimB.status], ["open", "critical", "disputed"]);
  });

  scenario("is deleted only once its id is typed", async ({ ana, open }) => {
    const id = await ana.tension(FRIDAYS);
    const tab = await open(ana, `/tensions/${id}`);
    await tab.follow("Delete this tension…");
    await tab.fill({ "Why delete it?": "It was a trial", "to confirm": "t-99" });
    await tab.submit("Delete for good");
    await tab.shows("was deleted, because the confirmation is not", "[role=alert]");
    assert.equal((await ana.get(`/tensions/${id}`)).status, "open");
    await tab.fill({ "to confirm": id });
    await tab.submit("Delete for good");
    await tab.shows(`${id} is deleted`, "[role=status]");
    await tab.visit(`/tensions/${id}`);
    assert.equal(tab.status, 404);
  });
});
