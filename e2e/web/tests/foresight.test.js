import assert from "node:assert/strict";
import { describe } from "node:test";
import { FRIDAYS, TIMEOUTS } from "../support/api.js";
import { scenario } from "../support/scenario.js";

describe("before an act does more than its button says", () => {
  for (const [how, path, button] of [
    ["alone", "/claims/c-2", "Confirm"],
    ["in bulk", "/claims?claim=c-2", "Confirm selected"],
  ]) {
    scenario(
      `confirming a held claim ${how} names what it disputes`,
      async ({ ana, ben, bot, open }) => {
        await ben.claim(FRIDAYS[0]);
        await bot.claim(FRIDAYS[1]);
        const tab = await open(ana, path);
        await tab.submit(button);
        await tab.shows("confirmed by ben (person)) will no longer be served");
        assert.equal((await ana.get("/claims/c-1")).status, "active");
        await tab.submit("Confirm anyway");
        await tab.shows("it has opened this tension", "[role=status]");
      },
    );
  }

  scenario("deleting says what becomes of each side", async ({ ana, bot, open }) => {
    const tab = await open(ana, `/tensions/${await ana.tension(FRIDAYS)}/delete`);
    assert.equal(
      (await tab.texts(".consequences strong")).join(),
      "will be served to agents,will be served to agents",
    );
    await ana.claim(TIMEOUTS[0]);
    await bot.claim(TIMEOUTS[1]);
    await tab.visit("/tensions/t-2/delete");
    await tab.shows("(c-4) will be retired", ".consequences");
  });

  scenario("superseding announces the tension that it closes", async ({ ana, open }) => {
    await ana.tension(FRIDAYS);
    const tab = await open(ana, "/claims/new?supersedes=c-1");
    await tab.fill({ Claim: "Lunch is at noon" });
    await tab.submit("Check for conflicts");
    await tab.shows("will close with no ruling", "[role=status]");
  });

  scenario("superseding shows every field, and saves what it shows", async ({ ana, open }) => {
    const details = { kind: "question", tags: ["old"], scope: { when: "at night" } };
    const tab = await open(
      ana,
      `/claims/new?supersedes=${await ana.claim("Who is on call?", details)}`,
    );
    assert.equal(await tab.field("Applies when").inputValue(), "at night");
    await tab.fill({ Claim: "Who holds the pager?", Tags: "", "Last day": "2099-05-01" });
    await tab.submit("Check for conflicts");
    await tab.submit("Save");
    await tab.shows("2099-05-01", ".facts");
    const { kind, tags, scope } = await ana.get(tab.path);
    assert.deepEqual([kind, tags, scope.when], ["question", [], "at night"]);
  });

  scenario(
    "a reworded winner keeps its ruling, which cannot then be reopened",
    async ({ ana, open }) => {
      await ana.resolve(await ana.tension(FRIDAYS), "b_wins", "No one is on call");
      const tab = await open(ana, "/claims/new?supersedes=c-2");
      await tab.fill({ Claim: "Nothing ships on a Friday" });
      await tab.submit("Check for conflicts");
      await tab.submit("Save");
      assert.match((await ana.post("/context")).text, /Nothing ships.*No one is on call/);
      await tab.visit("/tensions/t-1");
      await tab.shows("It cannot be reopened");
      assert.equal(await tab.button("Reopen").count(), 0);
    },
  );

  scenario(
    "both can stand only in different scopes, and keep their paths",
    async ({ ana, open }) => {
      const scope = { paths: ["api/**"] };
      await ana.claim(FRIDAYS[0], { scope });
      const sides = [{ id: "c-1" }, { id: await ana.claim("Releases wait for Monday", { scope }) }];
      const tab = await open(ana, `/tensions/${await ana.tension(sides)}`);
      await tab.chooseOutcome("both_stand");
      await tab.fill({ "Why?": "Two stages" });
      await tab.submit("Settle");
      await tab.shows("would apply in the same places", "[role=alert]");
      await tab.fill({ "When A applies": "in staging" });
      await tab.submit("Settle");
      await tab.follow("Rulings");
      await tab.shows("applies in api/** when in staging");
    },
  );
});
