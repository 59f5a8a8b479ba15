import assert from "node:assert/strict";
import { describe } from "node:test";
import { FRIDAYS, TIMEOUTS } from "../support/api.js";
import { scenario } from "../support/scenario.js";

const ROWS = "[data-row]";

describe("lists", () => {
  scenario("tensions are filtered by impact, words and status", async ({ ana, open }) => {
    const mild = await ana.tension(TIMEOUTS, { impact: "low" });
    const worst = await ana.tension(FRIDAYS, { impact: "critical" });
    const settled = await ana.tension(["Lunch is at noon", "We eat late"]);
    await ana.resolve(settled, "a_wins", "The canteen closes");
    const tab = await open(ana);
    const listed = () => tab.texts(`${ROWS} .id`);
    assert.deepEqual(await listed(), [worst, mild]);
    await tab.follow("1 Low");
    assert.deepEqual(await listed(), [mild]);
    await tab.choose("Impact", "Any");
    await tab.fill({ Search: "Fridays" });
    await tab.submit("Filter");
    assert.deepEqual(await listed(), [worst]);
    await tab.fill({ Search: "" });
    await tab.choose("Status", "Resolved");
    await tab.submit("Filter");
    assert.deepEqual(await listed(), [settled]);

    await tab.follow("Rulings");
    for (const [words, found] of [
      ["canteen", [settled]],
      ["Fridays", []],
    ]) {
      await tab.fill({ Search: words });
      await tab.submit("Search");
      assert.deepEqual(await listed(), found);
    }
  });

  scenario("claims are filtered by status, kind, layer and tier", async ({ ana, open }) => {
    await ana.claim("We chose Rust", { kind: "decision" });
    await ana.claim("Secrets stay out of git", { kind: "constraint", layer: "core" });
    await ana.post(`/claims/${await ana.claim("Lunch is at noon", { kind: "fact" })}/retire`);
    const tab = await open(ana, "/claims");
    for (const [filter, option, found] of [
      ["Status", "Retired", "Lunch is at noon"],
      ["Kind", "Decision", "We chose Rust"],
      ["Layer", "Core", "Secrets stay out of git"],
      ["Tier", "L1: standing rule", "Secrets stay out of git"],
    ]) {
      await tab.choose(filter, option);
      await tab.submit("Filter");
      assert.deepEqual(await tab.texts(ROWS), [found], filter);
      await tab.choose(filter, "Any");
    }
  });

  scenario("paging keeps the search, and shows each claim once", async ({ ana, open }) => {
    const texts = Array.from({ length: 30 }, (_, at) => `Widget w${at}x belongs to team${at}x`);
    await ana.claim("Lunch is at noon");
    await ana.post("/checkpoints", { items: texts.map((text) => ({ text })) });
    const tab = await open(ana, "/claims?search=widget");
    const firstPage = await tab.texts(ROWS);
    assert.equal(firstPage.length, 25);
    await tab.follow("Next page");
    assert.deepEqual([...firstPage, ...(await tab.texts(ROWS))].sort(), texts.sort());
    assert.equal(await tab.link("Next page").count(), 0);
    await tab.follow("First page");
    assert.deepEqual(await tab.texts(ROWS), firstPage);
  });
});
