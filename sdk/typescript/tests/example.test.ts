import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { startServer } from "./support/server.js";

const server = await startServer();

test("the example pins the tension until the user answers", () => {
  const example = fileURLToPath(new URL("../examples/per-user-memory.js", import.meta.url));
  const env = { ATODDS_URL: server.url, ATODDS_TOKEN: server.token };
  const output = execFileSync(process.execPath, [example], { env, encoding: "utf8" });
  const [before, after] = output.split("--- After the answer ---");
  assert.match(before, /Unresolved Contradictions\n.*Which is it\?/);
  assert.doesNotMatch(after, /Unresolved Contradictions/);
  assert.match(after, /We never deploy on Fridays/);
});
