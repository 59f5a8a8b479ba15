import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { type TestContext, test } from "node:test";
import { collect } from "./support/collect.js";
import { answer, startProxy } from "./support/proxy.js";
import { startServer } from "./support/server.js";

const server = await startServer();
const memory = server.client();
const ALMOST_AN_HOUR = 3570;

function skipSeconds(t: TestContext, seconds: number) {
  const now = Date.now;
  t.mock.method(Date, "now", () => now() + seconds * 1000);
}

test("any id names a project by its hash", async () => {
  const userId = "../Zoë 🙂@example.com";
  const digest = createHash("sha256").update(userId).digest("hex");
  assert.equal((await memory.forUser(userId)).project, `user-${digest.slice(0, 32)}`);
});

test("an id that several users could share is refused", async () => {
  for (const userId of ["", "\ud800", undefined as unknown as string]) {
    await assert.rejects(memory.forUser(userId), { code: "invalid_input" });
  }
});

test("users are kept apart, and only the person settles", async () => {
  const [ada, bo] = [await memory.forUser("ada"), await memory.forUser("bo")];
  const { id } = await ada.agent.tensions.create({ claimA: "Use tabs", claimB: "Use spaces" });
  assert.deepEqual((await bo.agent.claims.list()).claims, []);
  const ruling = { outcome: "a_wins", reason: "Habit" } as const;
  await assert.rejects(ada.agent.tensions.resolve(id, ruling), { status: 403 });
  assert.equal((await ada.person.tensions.resolve(id, ruling)).status, "resolved");
});

test("the current token works in another client", async () => {
  const { project, person } = await memory.forUser("cy", { expiresIn: 600 });
  const { token, expiresAt } = await person.currentToken();
  assert.ok(Math.abs(Date.parse(expiresAt) - Date.now() - 600_000) < 30_000);
  assert.equal((await server.client({ token, project }).me()).actor.kind, "human");
});

test("callers share one renewal, shortly before expiry", async (t) => {
  const proxy = await startProxy(t, server.url);
  const { person, agent } = await server.client({ url: proxy.url }).forUser("di");
  const first = await agent.currentToken();
  skipSeconds(t, ALMOST_AN_HOUR);
  await Promise.all([person.stats(), agent.stats(), agent.stats()]);
  assert.notEqual((await agent.currentToken()).token, first.token);
  assert.equal(proxy.seen.filter(({ line }) => line.endsWith("/user-tokens")).length, 2);
});

test("a client outlives its first token", async () => {
  const { agent } = await memory.forUser("ed", { expiresIn: 2 });
  await new Promise((resolve) => setTimeout(resolve, 2100));
  assert.equal((await agent.me()).actor.kind, "agent");
});

test("a failed renewal leaves the old token in use, and is tried again", async (t) => {
  const proxy = await startProxy(t, server.url);
  const { agent } = await server.client({ url: proxy.url, maxRetries: 0 }).forUser("flo");
  const first = await agent.currentToken();
  skipSeconds(t, ALMOST_AN_HOUR);
  proxy.faults.push(answer(503));
  assert.deepEqual(await agent.currentToken(), first);
  assert.notDeepEqual(await agent.currentToken(), first);
});

test("after a 401, neither client renews", async (t) => {
  const proxy = await startProxy(t, server.url);
  const { person, agent } = await server.client({ url: proxy.url }).forUser("gus");
  await memory.deleteUser("gus");
  await assert.rejects(agent.stats(), { status: 401 });
  skipSeconds(t, ALMOST_AN_HOUR);
  await assert.rejects(agent.stats(), { status: 401 });
  await assert.rejects(person.currentToken(), { status: 401 });
  assert.equal(proxy.seen.length, 2);
});

test("a user deleted while the client was idle does not come back", async (t) => {
  const { project, agent } = await memory.forUser("hal");
  await memory.deleteUser("hal");
  skipSeconds(t, 7200);
  await assert.rejects(agent.remember("Hal likes tea"), { status: 401 });
  assert.ok(!(await collect(memory.projects.list())).some(({ key }) => key === project));
});
