import assert from "node:assert/strict";
import { describe } from "node:test";
import { scenario } from "../support/scenario.js";

describe("the content policy", () => {
  scenario(
    "stops a script put into a page, which would fail any other test",
    async ({ ana, open }) => {
      const { page, faults } = await open(ana);
      await Promise.all([
        page.waitForEvent("console", (it) => it.text() === "the content policy blocked inline"),
        page.evaluate(() => {
          const script = document.createElement("script");
          script.textContent = "document.title = 'ran'";
          document.body.append(script);
        }),
      ]);
      assert.equal(await page.title(), "Overview · atodds");
      assert.ok(faults.splice(0).includes("console: the content policy blocked inline"));
    },
  );
});
