import assert from "node:assert/strict";
import { type TestContext, test } from "node:test";
import { answer, dropReply, type Fault, hang, startProxy } from "./support/proxy.js";
import { startServer } from "./support/server.js";

const server = await startServer();

async function behind(t: TestContext, ...faults: Fault[]) {
  const { url, seen } = await startProxy(t, server.url, ...faults);
  return { memory: server.client({ url }), seen };
}

test("a write whose reply is lost happens exactly once", async (t) => {
  const { memory, seen } = await behind(t, dropReply);
  // A second write would be `merged`.
  assert.equal((await memory.remember("Ada likes tea")).outcome, "stored");
  assert.equal((await memory.events.list()).total, 1);
  assert.equal((await memory.remember("Ada likes tea")).outcome, "merged");

  const keys = seen.map(({ headers }) => headers["idempotency-key"]).filter(Boolean);
  assert.equal(keys.length, 3);
  assert.equal(keys[0], keys[1]);
  assert.notEqual(keys[1], keys[2]);
});

test("the caller's key makes two calls one write", async () => {
  const memory = server.client();
  const write = () => memory.remember("Ada likes tea", { idempotencyKey: "turn-1" });
  assert.deepEqual(await write(), await write());
});

test("a write that takes no key is not repeated when its reply is lost", async (t) => {
  const { memory, seen } = await behind(t, dropReply);
  await assert.rejects(memory.actors.add({ name: "ada", kind: "human" }), { code: "network" });
  assert.equal(seen.length, 1);
});

test("anything is repeated after a 429, once Retry-After has passed", async (t) => {
  const { memory, seen } = await behind(t, answer(429, { "Retry-After": "1" }));
  assert.equal((await memory.actors.add({ name: "bo", kind: "human" })).actor.name, "bo");
  assert.ok(seen[1].at - seen[0].at >= 1000);
});

test("a long Retry-After is left to the caller", async (t) => {
  const { memory } = await behind(t, answer(429, { "Retry-After": "3600" }));
  await assert.rejects(memory.stats(), { status: 429, retryAfterMs: 3_600_000 });
});

test("a reading POST outlasts 502, 503 and 504", async (t) => {
  const { memory, seen } = await behind(t, answer(502), answer(503), answer(504));
  assert.deepEqual((await memory.recall("tea")).results, []);
  assert.equal(seen.length, 4);
});

test("retries are bounded, and a 500 gets none", async (t) => {
  const { memory } = await behind(t, answer(502), answer(503), answer(500));
  await assert.rejects(memory.stats({ maxRetries: 1 }), { status: 503 });
  await assert.rejects(memory.stats(), { status: 500 });
});

test("a try times out, also in the middle of its reply", async (t) => {
  const { memory } = await behind(t, hang, (response) => response.writeHead(200).write("{"));
  await assert.rejects(memory.stats({ timeoutMs: 300, maxRetries: 1 }), { code: "timeout" });
});

test("a signal ends a try, and a wait between tries", { timeout: 20_000 }, async (t) => {
  for (const fault of [hang, answer(429, { "Retry-After": "50" })]) {
    const controller = new AbortController();
    const reason = new Error("the user left");
    const { memory, seen } = await behind(t, (response, forward) => {
      fault(response, forward);
      setTimeout(() => controller.abort(reason), 100);
    });
    await assert.rejects(memory.stats({ signal: controller.signal }), reason);
    await assert.rejects(memory.stats({ signal: controller.signal }), reason);
    assert.equal(seen.length, 1);
  }
});
