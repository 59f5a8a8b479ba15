import assert from "node:assert/strict";
import { describe } from "node:test";
import { FRIDAYS, TIMEOUTS } from "../support/api.js";
import { scenario } from "../support/scenario.js";

describe("resolving a tension", () => {
  scenario(
    "both sides are shown, and a ruling keeps its reason and pattern",
    async ({ ana, ben, open }) => {
      await ana.claim(TIMEOUTS[0], { source: "runbook.md" });
      await ben.claim(TIMEOUTS[1]);
      const tab = await open(ana);
      await tab.shows("1 open tension", "h1");
      await tab.follow("Start with the worst");
      assert.deepEqual(await tab.texts(".statement"), TIMEOUTS);
      assert.deepEqual(await tab.texts(".statement mark"), ["30 s", "60 s"]);
      const [factsA, factsB] = await tab.texts(".facts");
      assert.match(factsA, /ana \(person\).*runbook\.md/s);
      assert.match(factsB, /ben \(person\)/);

      await tab.chooseOutcome("b_wins");
      await tab.fill({
        "Why?": "Uploads need longer",
        "A lesson to keep": "Measure slow paths first",
      });
      await tab.submit("Settle");
      await tab.shows("t-1 is settled", "[role=status]");
      await tab.shows("The queue is clear");
      const { claimA, claimB } = await ana.get("/tensions/t-1");
      assert.deepEqual([claimA.status, claimB.status], ["superseded", "active"]);
      await tab.follow("Rulings");
      for (const words of [
        `${TIMEOUTS[1]} holds`,
        "Uploads need longer",
        "Measure slow paths first",
        "ana",
      ]) {
        await tab.shows(words, ".ruling");
      }
    },
  );

  scenario("a reason is required, and blanks are not one", async ({ ana, open }) => {
    const id = await ana.tension(FRIDAYS);
    const tab = await open(ana, `/tensions/${id}`);
    await tab.chooseOutcome("a_wins");
    await tab.button("Settle").click();
    assert.equal(await tab.page.locator("[name=reason]:invalid:focus").count(), 1);
    await tab.fill({ "Why?": "   " });
    await tab.submit("Settle");
    await tab.shows("eason", "[role=alert]");
    assert.equal(await tab.page.getByRole("radio", { checked: true }).inputValue(), "a_wins");
    assert.equal((await ana.get(`/tensions/${id}`)).status, "open");
  });

  scenario("merging asks for the new claim, which replaces both", async ({ ana, open }) => {
    const id = await ana.tension(FRIDAYS);
    const tab = await open(ana, `/tensions/${id}`);
    assert.equal(await tab.field("The new claim").count(), 0);
    await tab.chooseOutcome("merged");
    await tab.fill({ "Why?": "Mornings are safe" });
    await tab.submit("Settle");
    await tab.shows("needs the text of the new claim", "[role=alert]");
    await tab.fill({ "The new claim": "Friday deploys end at noon" });
    await tab.submit("Settle");
    const { claims } = await ana.get("/claims?status=active");
    assert.deepEqual(
      claims.map((it) => it.text),
      ["Friday deploys end at noon"],
    );
    assert.equal((await ana.get(`/tensions/${id}`)).resolution.reason, "Mornings are safe");
  });

  scenario("when both stand, each gets the scope that was typed", async ({ ana, open }) => {
    const id = await ana.tension(FRIDAYS);
    const tab = await open(ana, `/tensions/${id}`);
    await tab.chooseOutcome("both_stand");
    await tab.fill({
      "Where A applies": "docs/**\nsite/**",
      "When B applies": "in production",
      "Why?": "They are about different things",
    });
    await tab.submit("Settle");
    const { claimA, claimB } = await ana.get(`/tensions/${id}`);
    assert.deepEqual([claimA.status, claimB.status], ["active", "active"]);
    assert.deepEqual(claimA.scope, { paths: ["docs/**", "site/**"], when: null });
    assert.deepEqual(claimB.scope, { paths: [], when: "in production" });
  });

  scenario("accepting an agent's proposal is the person's ruling", async ({ ana, bot, open }) => {
    const id = await ana.tension(FRIDAYS);
    await bot.post(`/tensions/${id}/proposals`, {
      outcome: "b_wins",
      reason: "No one is on call",
    });
    const tab = await open(ana, `/tensions/${id}`);
    await tab.shows(`Proposed: ${FRIDAYS[1]} holds`);
    await tab.submit("Accept this proposal");
    const { outcome, reason, resolvedBy } = (await ana.get(`/tensions/${id}`)).resolution;
    assert.deepEqual([outcome, reason, resolvedBy.name], ["b_wins", "No one is on call", "ana"]);
  });

  scenario(
    "the second of two people sees the first's ruling and keeps what they typed",
    async ({ ana, ben, open }) => {
      const path = `/tensions/${await ana.tension(FRIDAYS)}`;
      const [first, second] = [await open(ana, path), await open(ben, path)];
      const draft = {
        "Why?": "Weekends are quiet\nand no one is on call",
        "A lesson": "Ask support",
      };
      await second.chooseOutcome("b_wins");
      await second.fill(draft);
      await first.chooseOutcome("a_wins");
      await first.fill({ "Why?": "Rollbacks are automatic" });
      await first.submit("Settle");
      await second.submit("Settle");

      await second.shows("Someone else settled this", "[role=alert]");
      await second.shows("Rollbacks are automatic", "section.good");
      for (const [label, typed] of Object.entries(draft)) {
        assert.equal(await second.field(label).inputValue(), typed);
      }
      assert.equal((await ana.get(path)).resolution.resolvedBy.name, "ana");

      await second.submit("Reopen and rule this way instead");
      const { resolution, earlierResolutions } = await ana.get(path);
      assert.deepEqual([resolution.outcome, resolution.reason], ["b_wins", draft["Why?"]]);
      assert.deepEqual(
        earlierResolutions.map((it) => it.outcome),
        ["a_wins"],
      );
    },
  );
});
