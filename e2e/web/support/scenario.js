import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { chromium } from "playwright-core";
import { Api } from "./api.js";
import { Store } from "./store.js";
import { Tab } from "./tab.js";

const QUIET_BROWSER = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];
const CAST = [
  { name: "ana", kind: "human", role: "member" },
  { name: "ben", kind: "human", role: "member" },
  { name: "reader", kind: "human", role: "reader" },
  { name: "bot", kind: "agent", role: "member", operator: "ana" },
];

const store = await Store.create();
const tokens = { owner: store.ownerToken };
const cookies = {};
const tabs = [];
let origin;
let browser;
let projects = 0;

before(async () => {
  origin = await store.listen("serve");
  const owner = new Api(origin, "default", "owner", tokens.owner);
  for (const actor of CAST) tokens[actor.name] = (await owner.post("/actors", actor)).token;
  const executablePath = process.env.ATODDS_TEST_CHROMIUM;
  browser = await chromium.launch({ executablePath, args: QUIET_BROWSER });
});

after(async () => {
  await browser?.close();
  await store.remove();
});

/** A test in a project of its own. It also fails on any fault that one of its tabs noted. */
export function scenario(name, body) {
  test(name, async (t) => {
    const project = `project-${++projects}`;
    const actors = Object.entries(tokens).map(([it, token]) => [
      it,
      new Api(origin, project, it, token),
    ]);
    const used = [];
    const newTab = async (at = origin) => {
      tabs[used.length] ??= await Tab.open(browser);
      const tab = tabs[used.length];
      used.push(tab);
      await tab.reset(at, project);
      return tab;
    };
    const signIn = async (token, path) => {
      const tab = await newTab();
      await tab.visit(path);
      await tab.signIn(token);
      return tab;
    };
    // Each actor goes through the sign-in form once, and later tests reuse the cookie.
    const open = async ({ name, token }, path) => {
      if (!cookies[name]) {
        const tab = await signIn(token, path);
        cookies[name] = await tab.page.context().cookies();
        return tab;
      }
      const tab = await newTab();
      await tab.page.context().addCookies(cookies[name]);
      await tab.visit(path);
      return tab;
    };
    await body({ ...Object.fromEntries(actors), t, store, project, newTab, signIn, open });
    const faults = used.flatMap((tab) => tab.faults);
    assert.deepEqual(faults, []);
  });
}
