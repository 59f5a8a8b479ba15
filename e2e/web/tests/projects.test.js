import assert from "node:assert/strict";
import { describe } from "node:test";
import { FRIDAYS } from "../support/api.js";
import { scenario } from "../support/scenario.js";

describe("the project switcher", () => {
  scenario("moves between projects, which share nothing", async ({ ana, project, open }) => {
    await ana.tension(FRIDAYS);
    const tab = await open(ana);
    await tab.follow(/Switch project/);
    await tab.fill({ "Go to a project": "another" });
    await tab.submit("Go");
    assert.equal(tab.path, "/p/another");
    await tab.shows("Nothing is recorded yet");

    await tab.follow(/Switch project/);
    // Every other test's project is listed too.
    while (!(await tab.link(project).count())) await tab.follow("Next page");
    await tab.follow(project);
    await tab.shows("1 open tension", "h1");
  });
});
