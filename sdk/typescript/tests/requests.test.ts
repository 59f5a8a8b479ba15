import assert from "node:assert/strict";
import { test } from "node:test";
import { inspect } from "node:util";
import { Atodds } from "atodds";
import { answer, startProxy } from "./support/proxy.js";
import { startServer } from "./support/server.js";

const server = await startServer();
const refusedHere = { code: "invalid_input", status: undefined };

test("the environment gives defaults, and options win", async (t) => {
  const settings = {
    ATODDS_URL: `${server.url}/`,
    ATODDS_TOKEN: server.token,
    ATODDS_PROJECT: "a@b",
  };
  Object.assign(process.env, settings);
  t.after(() => {
    for (const name of Object.keys(settings)) delete process.env[name];
  });
  assert.equal((await new Atodds().me()).project, "a@b");
  assert.equal((await new Atodds({ project: "other" }).me()).project, "other");
  const { project, agent } = await new Atodds().forUser("ada");
  assert.equal((await agent.me()).project, project);
});

test("a missing or unusable url is refused", () => {
  for (const url of [undefined, "localhost:1", "http://ada:secret@127.0.0.1", `${server.url}?a`]) {
    assert.throws(() => new Atodds({ url }), refusedHere);
  }
});

test("path parameters and the project are percent-encoded", async (t) => {
  const proxy = await startProxy(t, server.url, answer(200, {}, "{}"));
  await server.client({ url: `${proxy.url}/base/`, project: "café 1" }).claims.get("a/../b?c#%");
  assert.equal(proxy.seen[0]?.line, "GET /base/v1/claims/a%2F..%2Fb%3Fc%23%25");
  assert.equal(proxy.seen[0]?.headers["atodds-project"], "caf%C3%A9%201");
});

test("a path parameter that would name another route is never sent", async (t) => {
  const proxy = await startProxy(t, server.url);
  for (const key of ["", ".", "..", "\ud800", undefined as unknown as string]) {
    await assert.rejects(server.client({ url: proxy.url }).projects.delete(key), refusedHere);
  }
  assert.deepEqual(proxy.seen, []);
});

test("a redirect is not followed", async (t) => {
  const proxy = await startProxy(t, server.url, answer(307, { Location: "/v1/health" }));
  await assert.rejects(server.client({ url: proxy.url }).stats(), {
    status: 307,
    hint: /redirect/,
  });
  assert.equal(proxy.seen.length, 1);
});

test("a reply that is not JSON is an AtoddsError", async (t) => {
  const proxy = await startProxy(t, server.url, answer(200, {}, "<html>"));
  await assert.rejects(server.client({ url: proxy.url }).stats(), { code: "unexpected_reply" });
});

test("no token shows in a client or an error", async (t) => {
  const echo = JSON.stringify({ code: "forbidden", detail: `Bearer ${server.token}` });
  const proxy = await startProxy(t, server.url, answer(403, {}, echo));
  const memory = server.client({ url: proxy.url });
  const echoed = await memory.stats().catch((error) => error);
  const malformed = await (async () => server.client({ token: `${server.token}\nx` }))().catch(
    (error) => error,
  );
  assert.deepEqual([echoed.code, malformed.code], ["forbidden", "invalid_input"]);
  const user = await memory.forUser("ada");
  const tokens = [server, await user.person.currentToken(), await user.agent.currentToken()];

  const values = [memory, user, echoed, malformed];
  const shown = JSON.stringify(values) + inspect(values, { depth: null, showHidden: true });
  for (const { token } of tokens) assert.ok(!shown.includes(token));
});
