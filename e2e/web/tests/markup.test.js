import assert from "node:assert/strict";
import { describe } from "node:test";
import { FRIDAYS } from "../support/api.js";
import { fillEveryPage } from "../support/every-page.js";
import { startReceiver } from "../support/receiver.js";
import { scenario } from "../support/scenario.js";

// Short enough for a tag.
const MARKUP = `"'></textarea><script>f()</script><img src=x onerror=f()>&lt;`;
const withMarkup = (field) => `${field}${MARKUP}`;

async function assertInert(tab) {
  const made = "body script, img:not(.brand img), [onerror]";
  assert.equal(await tab.page.locator(made).count(), 0, `markup made an element on ${tab.path}`);
}

/** Sends a form that comes back, and expects each field as it was typed. */
async function assertEchoed(tab, labels, button) {
  for (const label of labels) await tab.field(label).fill(withMarkup(label));
  await tab.submit(button);
  await assertInert(tab);
  for (const label of labels) assert.equal(await tab.field(label).inputValue(), withMarkup(label));
}

describe("markup stays text", () => {
  scenario("in every stored field, on every page", async (scene) => {
    const pages = await fillEveryPage(scene, withMarkup);
    const tab = await scene.open(scene.owner);
    for (const [path, fields] of Object.entries(pages)) {
      await tab.visit(path);
      assert.equal(tab.status, 200, path);
      await assertInert(tab);
      for (const field of fields) await tab.shows(withMarkup(field));
    }
    await tab.visit("/context");
    await tab.shows("<script>f()</script>", "pre");
  });

  scenario("in searches and addresses", async ({ ana, open }) => {
    const tab = await open(ana);
    for (const [path, labels, button] of [
      ["/tensions", ["Search"], "Filter"],
      ["/claims", ["Search"], "Filter"],
      ["/rulings", ["Search"], "Search"],
      ["/context", ["Task", "Path"], "Preview"],
    ]) {
      await tab.visit(path);
      await assertEchoed(tab, labels, button);
    }
    const escaped = encodeURIComponent(MARKUP);
    for (const start of [
      "/claims/",
      "/claims?status=",
      "/claims?cursor=",
      "/projects?key=",
      "?done=saved&id=",
    ]) {
      await tab.visit(start + escaped);
      await assertInert(tab);
    }
    await tab.page.goto(`${tab.origin}/sign-in?next=/p/${escaped}`);
    await assertInert(tab);
  });

  scenario("in a new claim's form and its check", async ({ ana, open }) => {
    await ana.claim(withMarkup("Claim"));
    const tab = await open(ana, "/claims/new");
    await assertEchoed(tab, ["Claim"], "Check for conflicts");
    await tab.shows(withMarkup("Claim"), "[role=status]");
    await tab.page.getByText("Scope, tags, source").click();
    await assertEchoed(tab, ["Applies when", "Applies in", "Tags", "Source"], "Check again");
  });

  scenario("in a tension's refused forms, and an accepted proposal", async ({ ana, bot, open }) => {
    const id = await ana.tension(FRIDAYS);
    const proposal = {
      outcome: "merged",
      reason: withMarkup("reason"),
      text: withMarkup("text"),
    };
    await bot.post(`/tensions/${id}/proposals`, proposal);
    const tab = await open(ana, "/tensions/new");
    await tab.field("Make B a new claim").check();
    await assertEchoed(tab, ["Find claim A", "The words of B", "The question"], "Record");
    await tab.visit(`/tensions/${id}/delete`);
    await assertEchoed(tab, ["Why delete it?", "to confirm"], "Delete for good");

    await tab.visit(`/tensions/${id}`);
    await tab.chooseOutcome("both_stand");
    const scopes = ["When A", "Where A", "When B", "Where B"];
    await tab.fill({ "Why?": " " });
    await assertEchoed(tab, scopes, "Settle");
    await tab.chooseOutcome("merged");
    await assertEchoed(tab, ["The new claim"], "Settle");
    await tab.fill({ "The new claim": "" });
    await assertEchoed(tab, ["Why?", "A lesson"], "Settle");

    await tab.submit("Accept this proposal");
    const { resolution } = await ana.get(`/tensions/${id}`);
    assert.equal(resolution.reason, proposal.reason);
    assert.equal((await ana.get(`/claims/${resolution.mergedClaim}`)).text, proposal.text);
  });

  scenario("in the admin forms, where a name cannot hold it", async ({ t, owner, open }) => {
    const tab = await open(owner);
    for (const [path, labels, button] of [
      ["/admin/actors", ["Name", "An agent works for"], "Add actor"],
      ["/admin/tokens", ["For the actor"], "Make token"],
      ["/admin/settings", ["Unused days"], "Save"],
    ]) {
      await tab.visit(path);
      await assertEchoed(tab, labels, button);
      assert.equal(await tab.page.getByRole("alert").count(), 1, path);
    }
    const url = `${await startReceiver({ t, owner })}?${MARKUP}`;
    await tab.visit("/admin/webhooks");
    await tab.fill({ URL: url });
    await tab.submit("Add webhook");
    await assertInert(tab);
    assert.equal(await tab.field("URL").inputValue(), url);
  });
});
