import assert from "node:assert/strict";
import { describe } from "node:test";
import { scenario } from "../support/scenario.js";

const PAIR = ["Lunch is at noon", "The stand-up runs until one"];

describe("a suspect", () => {
  scenario("is raised as a tension, with no reason needed", async ({ ana, bot, open }) => {
    await ana.suspect(bot, PAIR);
    const tab = await open(ana, "/suspects");
    await tab.submit("Raise as a tension");
    assert.deepEqual(await tab.texts(".statement"), PAIR);
    assert.equal((await ana.get(tab.path)).status, "open");
    await tab.follow("Suspects");
    await tab.shows("No suspects");
  });

  scenario("is dismissed, and the reason is a ruling", async ({ ana, bot, open }) => {
    await ana.suspect(bot, PAIR);
    const tab = await open(ana, "/suspects");
    await tab.fill({ "Why they do not conflict": "Different teams" });
    await tab.submit("Dismiss");
    await tab.shows("No suspects");
    await tab.follow("Rulings");
    await tab.shows("Not a conflict, because Different teams");
  });
});
