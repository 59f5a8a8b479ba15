import assert from "node:assert/strict";
import { test } from "node:test";
import { AtoddsError, type Claim, SuspectOnlyError } from "atodds";
import { collect } from "./support/collect.js";
import { startServer } from "./support/server.js";

const server = await startServer();
const notes = ["Ada likes tea", "The office is in Oslo", "Ada owns a bicycle", "Ada speaks Dutch"];

test("a tension is recorded by hand, pinned and resolved", async () => {
  const memory = server.client();
  const result = await memory.tensions.create({
    claimA: "We deploy on Fridays",
    claimB: "We never deploy on Fridays",
    actionableQuestion: "Which is it?",
    impact: "critical",
  });
  assert.match((await memory.context()).text, /\[CRITICAL\].*Which is it\?/);
  assert.equal((await memory.stats()).tensions.open, 1);

  await memory.tensions.resolve(result.id, { outcome: "b_wins", reason: "No one is on call" });
  assert.deepEqual((await memory.status()).disputed, []);
  const { deleted } = await memory.tensions.delete(result.id, { reason: "Only a test" });
  assert.equal(deleted, result.id);
});

test("an agent's report on two confirmed claims leaves only a suspect", async () => {
  const memory = server.client({ project: "suspects" });
  const sides = { claimA: "Ada likes tea", claimB: "The office is in Oslo" };
  await memory.checkpoint([sides.claimA, { text: sides.claimB }]);
  const { token } = await memory.tokens.createForAgent();
  const agent = server.client({ token, project: "suspects" });

  assert.ok("suspect" in (await agent.tensions.report(sides)));
  await assert.rejects(
    agent.tensions.create(sides),
    (error) => error instanceof SuspectOnlyError && error.suspect.claimA.text === sides.claimA,
  );
});

test("check foresees what remember does, and writes nothing", async () => {
  const memory = server.client();
  assert.equal((await memory.remember("The timeout is 30 s")).outcome, "stored");
  assert.equal((await memory.check("The timeout is 60 s")).outcome, "disputed");
  const { receipts } = await memory.checkCheckpoint({ items: [{ text: "The timeout is 60 s" }] });
  assert.equal(receipts[0]?.outcome, "disputed");
  assert.equal((await memory.claims.list()).claims.length, 1);
  assert.equal((await memory.remember({ text: "The timeout is 60 s" })).outcome, "disputed");
});

test("a list gives a page when awaited, and every item when iterated", async () => {
  const memory = server.client();
  await memory.checkpoint(notes);
  assert.equal((await memory.claims.list({ limit: 3 })).claims.length, 3);
  const claims: Claim[] = await collect(memory.claims.list({ limit: 3, confirmed: true }));
  assert.deepEqual(claims.map(({ text }) => text).reverse(), notes);
  assert.equal((await collect(memory.recall({ query: "Ada", limit: 1 }))).length, 3);
});

test("events are iterated from the newest back, across pages", async () => {
  const memory = server.client();
  await memory.checkpoint(notes);
  const { events } = await memory.events.list();
  assert.ok(events.length > 3);
  assert.deepEqual(await collect(memory.events.list({ limit: 3 })), events.reverse());
});

test("settings take a path and a body, and metrics come as text", async () => {
  const memory = server.client();
  assert.equal((await memory.settings.set("staleFactDays", { value: 7 })).staleFactDays, 7);
  assert.match(await memory.metrics(), /# EOF/);
});

test("an error carries the problem document", async () => {
  const memory = server.client({ token: "unknown-to-the-server" });
  const problem = await (
    await fetch(`${server.url}/v1/stats`, { headers: { Authorization: "Bearer unknown-too" } })
  ).json();
  const { status, code, detail, hint } = problem as AtoddsError;
  await assert.rejects(memory.stats(), { name: "AtoddsError", status, code, detail, hint });
  await assert.rejects(collect(memory.claims.list()), AtoddsError);
});

test("what the types refuse, the server refuses", async () => {
  const memory = server.client();
  const refusal = { status: 400, code: "invalid_input" };
  // @ts-expect-error: a derived field
  await assert.rejects(memory.remember({ text: "Ada likes tea", humanConfirmed: true }), refusal);
  // @ts-expect-error: an unknown status
  await assert.rejects(memory.tensions.list({ status: "closed" }), refusal);
  // @ts-expect-error: no reason
  await assert.rejects(memory.tensions.resolve("t-1", { outcome: "a_wins" }), refusal);
});
