import assert from "node:assert/strict";
import { describe } from "node:test";
import { FRIDAYS, TIMEOUTS } from "../support/api.js";
import { scenario } from "../support/scenario.js";

describe("a form that is sent twice", () => {
  scenario("settles once, and blames no one", async ({ ana, open }) => {
    const id = await ana.tension(FRIDAYS);
    const tab = await open(ana, `/tensions/${id}`);
    await tab.chooseOutcome("a_wins");
    await tab.fill({ "Why?": "It is quiet" });
    await tab.sendUnseen("Settle");
    await tab.submit("Settle");
    await tab.shows(`${id} is settled`, "[role=status]");
  });

  scenario("makes one token", async ({ owner, project, open }) => {
    const tab = await open(owner, "/admin/tokens");
    await tab.fill({ "For the actor": "reader" });
    await tab.submit("Make token");
    await tab.shows("atodds login", "[role=status]");
    await tab.page.reload();
    await tab.shows("done already", "[role=alert]");
    const { tokens } = await owner.get("/tokens?actor=reader");
    assert.equal(tokens.filter((token) => token.project === project).length, 1);
  });
});

describe("a form that has gone stale", () => {
  scenario("dismisses no tension that a colleague has opened", async ({ ana, ben, bot, open }) => {
    await ana.suspect(bot, ["Lunch is at noon", "We eat late"]);
    const tab = await open(ana, "/suspects");
    const id = await ben.tension([{ id: "c-1" }, { id: "c-2" }]);
    await tab.fill({ "Why they do not conflict": "Two offices" });
    await tab.submit("Dismiss");
    await tab.shows("because ben has written or changed", "[role=alert]");
    await tab.shows("Two offices");
    assert.equal((await ana.get(`/tensions/${id}`)).status, "open");
  });

  scenario("shows a new conflict before it saves", async ({ ana, ben, open }) => {
    const tab = await open(ana, "/claims/new");
    await tab.fill({ Claim: TIMEOUTS[0] });
    await tab.submit("Check for conflicts");
    await ben.claim(TIMEOUTS[1]);
    await tab.submit("Save");
    await tab.shows("saving it opens a tension", "[role=status]");
    assert.equal((await ana.get("/claims")).claims.length, 1);
    await tab.submit("Save");
    assert.equal((await ana.get("/claims")).claims.length, 2);
  });

  scenario("saves all of its settings or none, and undoes no one's", async ({ owner, open }) => {
    const tab = await open(owner, "/admin/settings");
    const before = await owner.get("/settings");
    await owner.send("PUT", "/settings/staleFactDays", { value: 11 });
    await tab.fill({ "Audit days": "3", "Unused days": "never" });
    await tab.submit("Save");
    await tab.shows("Unused days: it must be a number", "[role=alert]");
    assert.equal((await owner.get("/settings")).auditDays, before.auditDays);
    await tab.fill({ "Unused days": "9" });
    await tab.submit("Save");
    const after = { ...before, auditDays: 3, unusedDays: 9, staleFactDays: 11 };
    assert.deepEqual(await owner.get("/settings"), after);

    await owner.send("PUT", "/settings/auditDays", { value: 4 });
    await tab.fill({ "Audit days": "5" });
    await tab.submit("Save");
    await tab.shows("someone has just set Audit days to 4", "[role=alert]");
  });

  scenario("keeps the reason on the page of an error", async ({ ana, project, open }) => {
    const id = await ana.tension(FRIDAYS);
    const tab = await open(ana, `/tensions/${id}`);
    await ana.send("DELETE", `/tensions/${id}?reason=trial`);
    await tab.chooseOutcome("a_wins");
    await tab.fill({ "Why?": "A long thought" });
    await tab.submit("Settle");
    await tab.shows("A long thought");
    assert.equal(await tab.link("Go to the overview").getAttribute("href"), `/p/${project}`);
    await tab.visit("/claims/c-1");
    await tab.shows(`deleted ${id}`, ".timeline");
    assert.equal(await tab.link(id).count(), 0);
  });
});
