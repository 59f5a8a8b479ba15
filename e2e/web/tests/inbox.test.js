import assert from "node:assert/strict";
import { describe } from "node:test";
import { FRIDAYS } from "../support/api.js";
import { scenario } from "../support/scenario.js";

describe("the inbox", () => {
  scenario("tells of a dispute until it is marked as read", async ({ ana, ben, open }) => {
    await ana.claim(FRIDAYS[0]);
    await ben.claim(FRIDAYS[1]);
    const tab = await open(ana);
    await tab.follow("Inbox 1");
    await tab.shows("ben (person) raised t-1");
    await tab.shows(FRIDAYS[0]);
    await tab.submit("Mark as read");
    await tab.shows("You are up to date");
    assert.equal(await tab.link("Inbox").count(), 1);
  });
});
