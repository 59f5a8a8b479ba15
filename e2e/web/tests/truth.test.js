import assert from "node:assert/strict";
import { describe } from "node:test";
import { FRIDAYS, TIMEOUTS } from "../support/api.js";
import { scenario } from "../support/scenario.js";

describe("the pages say what is so", () => {
  scenario(
    "a relapse and the inbox name claims by their words",
    async ({ ana, ben, bot, open }) => {
      await ana.claim(FRIDAYS[0]);
      await ben.claim(FRIDAYS[1]);
      await ben.resolve("t-1", "b_wins", "No one is on call");
      const tab = await open(ana, "/inbox");
      await tab.shows(`settled t-1: ${FRIDAYS[1]} holds`);
      await tab.shows(`Your claim was replaced, and is no longer served: ${FRIDAYS[0]}`);
      await bot.claim(FRIDAYS[0]);
      await tab.visit("/tensions/t-2");
      await tab.shows(`${FRIDAYS[1]} holds, because No one is on call`, ".notice.info");
    },
  );

  scenario("marking as read clears only what was shown", async ({ ana, ben, open }) => {
    for (let at = 0; at < 27; at++) {
      await ben.tension([{ id: await ana.claim(`Widget w${at}x is blue`) }, `Gadget g${at}x`]);
    }
    const tab = await open(ana, "/inbox");
    await tab.submit("Mark these 25 as read");
    assert.equal((await ana.get("/inbox")).total, 2);
  });

  scenario("rulings keep a reopened one, and show a merge's words", async ({ ana, open }) => {
    const id = await ana.tension(FRIDAYS);
    await ana.resolve(id, "merged", "Mornings are safe", { text: "Ship before noon" });
    await ana.post(`/tensions/${id}/reopen`);
    const tab = await open(ana, "/rulings?search=mornings");
    await tab.shows("since reopened");
    await tab.shows("The new words: Ship before noon");
  });

  scenario("every challenge can be reached from Tensions", async ({ ana, bot, open }) => {
    for (let at = 0; at < 7; at++) {
      await ana.claim(`Service s${at}x restarts nightly`);
      await bot.claim(`Service s${at}x never restarts nightly`);
    }
    const tab = await open(ana, "/tensions");
    assert.ok(!(await tab.texts("main")).join().includes("queue is clear"));
    await tab.follow("7 challenges");
    assert.equal((await tab.texts("[data-row]")).length, 7);
  });

  scenario(
    "a preview counts what a path leaves out, and links no list of the past",
    async ({ ana, open }) => {
      await ana.claim("Lunch is at noon", { scope: { paths: ["api/**"] } });
      const tab = await open(ana, "/context?path=web/app.js");
      await tab.shows("no active claim applies here");
      await tab.shows("1 active claim did not fit");
      await tab.visit("/context?asOf=2020-01-01");
      assert.equal(await tab.link("0 held").count(), 0);
    },
  );

  scenario("long claims show where they differ, with code as code", async ({ ana, open }) => {
    const start = "The release job builds every package and uploads it, ".repeat(8);
    const id = await ana.tension(
      ["`make ship`", "`just ship`"].map((how) => `${start}with ${how}`),
    );
    const tab = await open(ana, "/tensions");
    assert.deepEqual(await tab.texts(".line code mark"), ["make", "just"]);
    await tab.visit("/claims");
    assert.deepEqual(await tab.texts("[data-row] mark"), ["just", "make"]);
    await tab.visit(`/tensions/${id}`);
    assert.deepEqual(await tab.texts(".option mark"), ["make", "just"]);
  });

  scenario("claims are found by id and by author, and counted", async ({ ana, ben, open }) => {
    await ana.claim("I work from Ghent");
    await ben.claim(TIMEOUTS[0], { expiresAt: "2020-01-01T00:00:00Z" });
    const tab = await open(ana, "/claims?search=c-1");
    assert.deepEqual(await tab.texts("[data-row]"), ["I work from Ghent"]);
    await tab.visit("/claims?author=ben");
    await tab.shows("1 claim");
    await tab.shows("expired", ".rows");
    await tab.visit("/claims/c-1");
    await tab.shows("“I” is", ".facts");
  });

  scenario("a bad project name is refused where it was typed", async ({ ana, project, open }) => {
    const tab = await open(ana, "/projects?key=..");
    await tab.shows("project's name cannot be", "[role=alert]");
    assert.equal(await tab.link("atodds").getAttribute("href"), `/p/${project}`);
  });

  scenario(
    "a sign-in ends with its token, and the next invitation starts afresh",
    async ({ owner, open, signIn }) => {
      const tab = await open(owner, "/admin/actors");
      await tab.fill({ Name: "edda" });
      await tab.choose("Role", "Owner");
      await tab.submit("Add actor");
      assert.equal(await tab.page.locator("[name=role]").inputValue(), "member");
      await signIn((await tab.texts(".secret"))[0]);
      const { tokens } = await owner.get("/tokens?actor=edda");
      await owner.send("DELETE", `/tokens/${tokens.find((token) => token.purpose === "api").id}`);
      await tab.follow("Tokens of edda");
      assert.equal((await tab.texts(".badge.revoked")).length, 2);
      await owner.send("DELETE", "/actors/edda");
    },
  );

  scenario("the only owner cannot revoke their last token", async ({ owner, open }) => {
    const { actor } = await owner.get("/me");
    const { tokens } = await owner.get(`/tokens?actor=${actor.name}`);
    const tab = await open(owner, `/admin/tokens?whose=${actor.name}`);
    const { id } = tokens.find((token) => token.purpose === "api");
    await tab.loadedBy(() => tab.answer(`Revoke ${id}`, "accept"));
    await tab.shows("o owner would be left", "[role=alert]");
  });
});
