import assert from "node:assert/strict";
import { describe } from "node:test";
import { fillEveryPage } from "../support/every-page.js";
import { scenario } from "../support/scenario.js";

const WIDTH = 360;

describe("a phone", () => {
  scenario("scrolls no page sideways, however long the words", async (scene) => {
    const unbroken = (field) => "".padEnd(field === "tag" ? 64 : 400, field);
    const paths = Object.keys(await fillEveryPage(scene, unbroken));
    const longest = await scene.owner.claim("w".repeat(8000));
    const tab = await scene.open(scene.owner);
    await tab.page.setViewportSize({ width: WIDTH, height: 740 });
    const tooWide = [];
    for (const path of [...paths, `/claims/${longest}`, "/context?budget=0"]) {
      await tab.visit(path);
      assert.equal(tab.status, 200, path);
      const width = await tab.page.evaluate(() => document.documentElement.scrollWidth);
      if (width > WIDTH) tooWide.push(`${path}: ${width} px`);
    }
    assert.deepEqual(tooWide, []);
  });

  scenario("fits the navigation with large text", async ({ owner, open }) => {
    const tab = await open(owner, "/claims");
    await tab.page.setViewportSize({ width: WIDTH, height: 740 });
    const width = await tab.page.evaluate(() => {
      document.documentElement.style.fontSize = "200%";
      return document.documentElement.scrollWidth;
    });
    assert.equal(width, WIDTH);
  });
});
