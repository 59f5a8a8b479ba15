import assert from "node:assert/strict";
import { describe } from "node:test";
import { FRIDAYS } from "../support/api.js";
import { startReceiver } from "../support/receiver.js";
import { scenario } from "../support/scenario.js";

describe("recording a tension", () => {
  scenario("picks both sides from a search, and makes no claim", async ({ ana, open }) => {
    const lunch = await ana.claim("Lunch is at noon");
    const standup = await ana.claim("The stand-up runs until one");
    const tab = await open(ana, `/claims/${lunch}`);
    await tab.follow("Conflicts with…");
    await tab.fill({ "Find claim B": "c-99" });
    await tab.submit("Record");
    await tab.shows("o claim is picked as B", "[role=alert]");
    await tab.fill({ "Find claim B": "stand-up" });
    await tab.submit("Find B");
    await tab.field("runs until one").check();
    await tab.fill({ "The question": "When do we eat?" });
    await tab.choose("Impact", "High");
    await tab.submit("Record");
    await tab.shows("t-1 is recorded", "[role=status]");
    await tab.shows("When do we eat?", "h1");
    const { claimA, claimB, impact } = await ana.get("/tensions/t-1");
    assert.deepEqual([claimA.id, claimB.id, impact], [lunch, standup, "high"]);
    assert.equal((await ana.get("/claims")).claims.length, 2);
  });

  scenario("makes a new claim only when that is chosen", async ({ ana, open }) => {
    const tab = await open(ana, `/tensions/new?claimA=${await ana.claim("Lunch is at noon")}`);
    assert.equal(await tab.field("The words of B").count(), 0);
    await tab.field("Make B a new claim").check();
    await tab.fill({ "The words of B": "We eat late" });
    await tab.submit("Record");
    assert.deepEqual(await tab.texts(".statement"), ["Lunch is at noon", "We eat late"]);
  });

  scenario("says so if the pair was settled before", async ({ ana, open }) => {
    await ana.resolve(await ana.tension(FRIDAYS), "not_a_conflict", "Two teams");
    const tab = await open(ana, "/tensions/new?claimA=c-1&claimB=c-2");
    await tab.submit("Record");
    await tab.shows("Nothing new was recorded", "[role=status]");
    await tab.shows("Two teams");
  });
});

describe("erasing", () => {
  scenario("reaches a retired claim, and shows what else it touches", async ({ ana, open }) => {
    const words = "Jo is leaving the company in spring";
    const id = await ana.claim(words);
    await ana.post(`/claims/${id}/retire`);
    const quoting = await ana.tension(FRIDAYS);
    await ana.resolve(quoting, "b_wins", `Because ${words}`);
    const tab = await open(ana, `/claims/${id}`);
    await tab.follow("Erase its words…");
    await tab.shows(`What quotes it will be erased from ${quoting}`);
    await tab.fill({ "Why erase it?": "Private" });
    await tab.submit("Erase for good");
    await tab.shows("Its words were erased");
    for (const path of ["/claims", "/rulings", "/events"]) {
      assert.ok(!JSON.stringify(await ana.get(path)).includes("leaving"), path);
    }
  });
});

describe("a webhook's test", () => {
  scenario("shows whether the message arrived", async ({ t, owner, open }) => {
    const statuses = [500, 200];
    const url = await startReceiver({ t, owner }, (_, response) => {
      response.writeHead(statuses.shift()).end();
    });
    const { id } = await owner.post("/webhooks", { url });
    const tab = await open(owner, "/admin/webhooks");
    await tab.shows("No delivery is on record");
    await tab.submit(`Send a test to ${id}`);
    await tab.shows("the receiver answered 500", ".rows");
    await tab.submit(`Send a test to ${id}`);
    await tab.shows("delivered", ".rows");
    assert.deepEqual(statuses, []);
  });
});
