import assert from "node:assert/strict";
import { describe } from "node:test";
import { FRIDAYS, TIMEOUTS } from "../support/api.js";
import { scenario } from "../support/scenario.js";

describe("claims", () => {
  scenario("a conflict is shown before the claim is saved", async ({ ana, ben, open }) => {
    await ben.claim(FRIDAYS[0]);
    const tab = await open(ana, "/claims");
    await tab.follow("Add a claim");
    assert.equal(await tab.button("Save").count(), 0);
    await tab.fill({ Claim: FRIDAYS[1] });
    await tab.submit("Check for conflicts");
    await tab.shows("saving it opens a tension", "[role=status]");
    await tab.shows(FRIDAYS[0], "[role=status]");
    assert.equal((await ana.get("/claims")).claims.length, 1);
    await tab.submit("Save");
    await tab.shows("Its tensions");
    assert.equal((await ana.get(tab.path)).status, "disputed");
  });

  scenario("an edit after the check is checked again", async ({ ana, ben, open }) => {
    await ben.claim(TIMEOUTS[0]);
    const tab = await open(ana, "/claims/new");
    await tab.fill({ Claim: "Lunch is at noon" });
    await tab.submit("Check for conflicts");
    await tab.shows("No conflict was found", "[role=status]");
    await tab.fill({ Claim: TIMEOUTS[1] });
    await tab.submit("Save");
    await tab.shows(TIMEOUTS[0], "[role=status]");
    assert.equal((await ana.get("/claims")).claims.length, 1);
  });

  scenario(
    "are confirmed one by one, by selection, and all at once",
    async ({ ana, bot, open }) => {
      for (const text of ["Lunch is at noon", "Logs are JSON", "We use Rust", "Docs live in git"]) {
        await bot.claim(text);
      }
      const unconfirmed = async () =>
        (await ana.get("/claims?confirmed=false")).claims.map((it) => it.id).sort();
      const tab = await open(ana, "/claims/c-1");
      await tab.submit("Confirm");
      assert.deepEqual(await unconfirmed(), ["c-2", "c-3", "c-4"]);
      await tab.visit("/claims?authority=unconfirmed");
      await tab.submit("Confirm selected");
      await tab.shows("claim is selected", "[role=alert]");
      await tab.field("Select c-3").check();
      await tab.submit("Confirm selected");
      assert.deepEqual(await unconfirmed(), ["c-2", "c-4"]);
      await tab.field("Select all").check();
      await tab.submit("Confirm selected");
      assert.deepEqual(await unconfirmed(), []);
      await tab.shows("No claim matches");
    },
  );

  scenario("a superseded claim leads to its successor", async ({ ana, open }) => {
    const old = await ana.claim(TIMEOUTS[0]);
    const tab = await open(ana, `/claims/${old}`);
    await tab.follow("Supersede");
    assert.equal(await tab.page.locator("[name=text]").inputValue(), TIMEOUTS[0]);
    await tab.fill({ Claim: TIMEOUTS[1] });
    await tab.submit("Check for conflicts");
    await tab.submit("Save");
    assert.deepEqual(await tab.texts(".statement"), [TIMEOUTS[1]]);
    await tab.visit(`/claims/${old}`);
    await tab.shows("It was replaced by c-2");
  });

  scenario("superseding changes only what was edited", async ({ ana, open }) => {
    const details = {
      kind: "constraint",
      tags: ["network"],
      scope: { paths: ["api/**"], when: "in production" },
      loadBearing: true,
      source: "runbook.md",
    };
    const tab = await open(ana, `/claims/new?supersedes=${await ana.claim(TIMEOUTS[0], details)}`);
    await tab.fill({ Claim: TIMEOUTS[1] });
    await tab.submit("Check for conflicts");
    await tab.submit("Save");
    const { kind, tags, scope, loadBearing, source } = await ana.get(tab.path);
    assert.deepEqual({ kind, tags, scope, loadBearing, source }, details);
  });

  scenario("a retired claim's timeline says why", async ({ ana, open }) => {
    const tab = await open(ana, `/claims/${await ana.claim(FRIDAYS[0])}`);
    await tab.fill({ "Why retire it": "We ship daily now" });
    await tab.submit("Retire");
    await tab.shows("active → retired, because We ship daily now", ".timeline");
    assert.deepEqual(await tab.texts("main button"), []);
  });
});
