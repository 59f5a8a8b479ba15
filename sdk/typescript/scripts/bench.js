// Makes calls through the SDK for `scripts/eval bench surfaces`, which sends one on each line.
// For each it prints the milliseconds that it took, and then its reply.
import { createInterface } from "node:readline";
import { bind } from "../dist/bind.js";
import { Transport } from "../dist/transport.js";

for await (const line of createInterface({ input: process.stdin })) {
  const { url, token, project, operation, pathValues, fields } = JSON.parse(line);
  const connection = { url, project, timeoutMs: 60_000, maxRetries: 3 };
  const transport = new Transport(connection, { token: async () => token });
  // The client's methods are made in the same way.
  const method = bind(() => transport, operation);
  const started = performance.now();
  const reply = await method(...pathValues, fields);
  process.stdout.write(`${performance.now() - started}\n${JSON.stringify(reply)}\n`);
}
