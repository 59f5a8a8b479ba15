import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { describe } from "node:test";
import { FRIDAYS } from "../support/api.js";
import { serveBehindHttps } from "../support/proxy.js";
import { scenario } from "../support/scenario.js";

describe("signing in", () => {
  scenario(
    "a person lands on the page they asked for, with a guarded cookie",
    async ({ ana, signIn }) => {
      const tab = await signIn(ana.token, "/rulings");
      assert.equal(tab.path, "/rulings");
      await tab.shows("ana", "header");
      const cookies = await tab.page.context().cookies();
      assert.ok(cookies.some((it) => it.name.startsWith("atodds_session")));
      for (const { httpOnly, sameSite, value } of cookies) {
        assert.deepEqual({ httpOnly, sameSite }, { httpOnly: true, sameSite: "Lax" });
        assert.notEqual(value, ana.token);
      }
    },
  );

  scenario("a wrong token and an agent's are refused", async ({ bot, signIn }) => {
    const tab = await signIn("atodds_wrong");
    assert.equal(tab.status, 401);
    await tab.shows("token", "[role=alert]");
    await tab.signIn(bot.token);
    assert.equal(tab.status, 403);
    await tab.shows("a person's or a reader's token", "[role=alert]");
    await tab.visit();
    assert.equal(tab.path, "/sign-in");
  });

  scenario(
    "a reader sees the records and no form that changes them",
    async ({ ana, bot, reader, open }) => {
      const id = await ana.tension(FRIDAYS);
      await bot.post(`/tensions/${id}/proposals`, { outcome: "a_wins", reason: "It is newer" });
      await ana.suspect(bot, ["Lunch is at noon", "The office is in Oslo"]);
      const tab = await open(reader);
      for (const path of [
        "",
        "/tensions",
        `/tensions/${id}`,
        "/claims",
        "/claims/c-1",
        "/suspects",
      ]) {
        await tab.visit(path);
        await tab.shows(path === "/suspects" ? "Lunch is at noon" : FRIDAYS[0]);
        const offers = "main form[method=post] button, a[href*='/new'], a[href$='/delete']";
        assert.deepEqual(await tab.texts(offers), [], path);
      }
    },
  );

  scenario(
    "signing out ends the sign-in, even for a copy of its cookie",
    async ({ ana, signIn }) => {
      const tab = await signIn(ana.token);
      const cookies = await tab.page.context().cookies();
      await tab.submit("Sign out");
      assert.equal(tab.path, "/sign-in");
      await tab.page.context().addCookies(cookies);
      await tab.visit();
      assert.equal(tab.path, "/sign-in");
    },
  );

  scenario("the link from `atodds ui` signs in once", async ({ ana, store, project, newTab }) => {
    const link = await store.listen("ui", { ATODDS_TOKEN: ana.token, ATODDS_PROJECT: project });
    const { origin } = new URL(link);
    const [first, second] = [await newTab(origin), await newTab(origin)];
    await first.page.goto(link);
    assert.equal(first.page.url(), `${origin}/p/${project}`);
    await first.shows("ana", "header");
    await second.page.goto(link);
    assert.equal(second.status, 401);
    await second.shows("link has been used", "[role=alert]");
  });

  scenario(
    "`atodds ui` shows what the repository contradicts",
    async ({ ana, store, project, newTab }) => {
      mkdirSync(`${store.folder}/.git`, { recursive: true });
      writeFileSync(`${store.folder}/package.json`, '{"scripts": {"test": "node --test"}}');
      await ana.claim("Run `npm run typecheck` before a commit");
      const link = await store.listen("ui", { ATODDS_TOKEN: ana.token, ATODDS_PROJECT: project });
      const tab = await newTab(new URL(link).origin);
      await tab.page.goto(link);
      await tab.shows("package.json", "#stale");
    },
  );

  scenario("works behind https, with a cookie for that host alone", async (scene) => {
    const id = await scene.ana.tension(FRIDAYS);
    const tab = await scene.newTab(await serveBehindHttps(scene));
    await tab.visit(`/tensions/${id}`);
    await tab.signIn(scene.ana.token);
    await tab.page.keyboard.type("1Agreed");
    await tab.submit("Settle");
    await tab.shows(`${id} is settled`, "[role=status]");
    const cookies = await tab.page.context().cookies();
    assert.ok(cookies.every((cookie) => cookie.secure && cookie.name.startsWith("__Host-")));
  });
});
