import assert from "node:assert/strict";
import { describe } from "node:test";
import axe from "axe-core";
import { fillEveryPage } from "../support/every-page.js";
import { scenario } from "../support/scenario.js";

async function seriousViolations(tab, options) {
  const { violations } = await tab.page.evaluate(
    // Without preloading, axe fetches nothing that the content policy would block.
    (options) => window.axe.run({ resultTypes: ["violations"], preload: false, ...options }),
    options,
  );
  return violations
    .filter((it) => ["serious", "critical"].includes(it.impact))
    .map((it) => `${it.id} at ${it.nodes.map((node) => node.target).join(", ")}`);
}

async function audit(tab) {
  await tab.page.evaluate(axe.source);
  const found = [];
  // Only colours differ in the dark, so only the rules on colour run twice.
  for (const [colorScheme, options] of [
    ["light", {}],
    ["dark", { runOnly: ["color-contrast", "link-in-text-block"] }],
  ]) {
    await tab.page.emulateMedia({ colorScheme });
    const violations = await seriousViolations(tab, options);
    found.push(...violations.map((it) => `${tab.path || "/"}, ${colorScheme}: ${it}`));
  }
  return found;
}

describe("axe finds nothing serious, in light or dark", () => {
  scenario("on any page of a busy project", async (scene) => {
    const paths = Object.keys(await fillEveryPage(scene, (field) => `the ${field} words`));
    const tab = await scene.open(scene.owner);
    const found = [];
    for (const path of paths) {
      await tab.visit(path);
      assert.equal(tab.status, 200, path);
      found.push(...(await audit(tab)));
    }
    assert.deepEqual(found, []);
  });

  scenario(
    "on sign-in, an empty project, a check, a confirmation or an error",
    async ({ ana, signIn }) => {
      const tab = await signIn("atodds_wrong");
      const found = await audit(tab);
      for (const step of [
        () => tab.signIn(ana.token),
        () => tab.visit("/nowhere"),
        async () => {
          await tab.visit("/claims/new");
          await tab.fill({ Claim: "Lunch is at noon" });
          await tab.submit("Check for conflicts");
        },
        () => tab.submit("Save"),
      ]) {
        await step();
        found.push(...(await audit(tab)));
      }
      assert.deepEqual(found, []);
    },
  );
});
