import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { Atodds } from "atodds";

type Operation = { operationId: string; parameters?: { $ref?: string }[] };
type AnyMethod = (...args: unknown[]) => Promise<unknown>;

function methodsOf(value: object): AnyMethod[] {
  return Object.values(value).flatMap((it) => (typeof it === "function" ? [it] : methodsOf(it)));
}

test("every operation in the OpenAPI document has a method, keyed if it takes a key", async (t) => {
  const sentKey = new Map<string, boolean>();
  t.mock.method(globalThis, "fetch", async (url: string, { method, headers }: RequestInit) => {
    sentKey.set(`${method} ${new URL(url).pathname}`, new Headers(headers).has("Idempotency-Key"));
    return Response.json({});
  });
  for (const method of methodsOf(new Atodds({ url: "http://127.0.0.1" }))) {
    // A method starts with either its path's parameters or its input.
    await method("x", "x").catch(() => method([]));
  }

  const paths: Record<string, Record<string, Operation>> = JSON.parse(
    readFileSync("openapi.json", "utf8"),
  ).paths;
  for (const [path, operations] of Object.entries(paths)) {
    for (const [method, { operationId, parameters = [] }] of Object.entries(operations)) {
      const line = `${method.toUpperCase()} ${path.replace(/\{\w+\}/g, "x")}`;
      assert.ok(sentKey.has(line), `add a method for ${operationId} to src/client.ts`);
      const takesKey = parameters.some(({ $ref }) => $ref?.endsWith("/idempotencyKey"));
      assert.equal(sentKey.get(line), takesKey, operationId);
    }
  }
});
