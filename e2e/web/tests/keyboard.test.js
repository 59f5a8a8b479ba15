import assert from "node:assert/strict";
import { describe } from "node:test";
import { FRIDAYS, TIMEOUTS } from "../support/api.js";
import { scenario } from "../support/scenario.js";

describe("the keyboard", () => {
  scenario("walks and clears the queue, the worst first", async ({ ana, open }) => {
    const mild = await ana.tension(TIMEOUTS, { impact: "low" });
    const worst = await ana.tension(FRIDAYS, { impact: "critical" });
    const tab = await open(ana, "/tensions");
    const { keyboard } = tab.page;
    const goesTo = async (key, path) => {
      await tab.loadedBy(() => keyboard.press(key));
      assert.equal(tab.path, path);
    };

    await keyboard.type("jj");
    await tab.shows(mild, ":focus");
    await keyboard.press("k");
    await goesTo("Enter", `/tensions/${worst}`);
    await goesTo("j", `/tensions/${mild}`);
    await goesTo("k", `/tensions/${worst}`);

    // It holds shortcuts' keys, which must be only text in a field.
    const reason = "jk 1 risky";
    await keyboard.type(`2${reason}`);
    await keyboard.press("Escape");
    await goesTo("j", `/tensions/${mild}`);
    await keyboard.type(`2${reason}`);
    await goesTo("Control+Enter", `/tensions/${worst}`);
    await keyboard.type("1Agreed");
    await goesTo("Control+Enter", "/tensions");

    await tab.shows("The queue is clear");
    const { resolution } = await ana.get(`/tensions/${mild}`);
    assert.deepEqual([resolution.outcome, resolution.reason], ["b_wins", reason]);
    assert.equal((await ana.get(`/tensions/${worst}`)).resolution.outcome, "a_wins");
  });

  scenario(
    "chooses again with a second digit, and goes to the scope after 7",
    async ({ ana, open }) => {
      const tab = await open(ana, `/tensions/${await ana.tension(FRIDAYS)}`);
      await tab.page.keyboard.type("127in staging");
      assert.equal(await tab.page.getByRole("radio", { checked: true }).inputValue(), "both_stand");
      assert.equal(await tab.field("When A applies").inputValue(), "in staging");
      assert.equal(await tab.field("Why?").inputValue(), "");
    },
  );

  scenario("asks before a typed reason is lost, and not otherwise", async ({ ana, open }) => {
    const path = `/tensions/${await ana.tension(FRIDAYS)}`;
    const tab = await open(ana, path);
    await tab.page.keyboard.type("1Quiet");
    await tab.follow("Claims");
    assert.equal(tab.timesAskedToStay, 1);
    await tab.visit(path);
    await tab.page.keyboard.type("1Quiet");
    await tab.submit("Settle");
    assert.equal(tab.timesAskedToStay, 1);
  });
});
