import assert from "node:assert/strict";
import { describe } from "node:test";
import { FRIDAYS } from "../support/api.js";
import { scenario } from "../support/scenario.js";

describe("the context preview", () => {
  scenario(
    "is what an agent gets, and names what a budget leaves out",
    async ({ ana, bot, open }) => {
      await ana.tension(FRIDAYS);
      await ana.claim("Invoices are rounded to whole cents");
      const tab = await open(ana, "/context");
      const task = "round the invoices";
      await tab.fill({ Task: task, Budget: "0" });
      await tab.submit("Preview");
      await tab.shows(FRIDAYS[1], "pre");
      await tab.shows("1 active claim did not fit");
      await tab.shows("Invoices are rounded", ".rows");

      await tab.fill({ Budget: "500" });
      await tab.submit("Preview");
      await tab.shows("Invoices are rounded", "pre");
      const { text } = await bot.post("/context", { task, budget: 500 });
      assert.equal(await tab.page.locator("pre").textContent(), text);
    },
  );
});
