// Times the SDK's calls beside bare requests, on the server that ATODDS_URL and ATODDS_TOKEN name.
import { Atodds } from "../dist/index.js";

const RUNS = 100;
const TEXT = "How are the tests run before a release?";

async function medianMilliseconds(call) {
  const times = [];
  for (let run = 0; run < RUNS; run++) {
    const started = performance.now();
    await call();
    times.push(performance.now() - started);
  }
  return times.sort((a, b) => a - b)[RUNS / 2].toFixed(1);
}

async function bare(route, body) {
  const response = await fetch(`${process.env.ATODDS_URL}/v1/${route}`, {
    method: body ? "POST" : "GET",
    headers: {
      authorization: `Bearer ${process.env.ATODDS_TOKEN}`,
      "content-type": "application/json",
    },
    body: body && JSON.stringify(body),
  });
  return response.json();
}

const memory = new Atodds();
const calls = [
  ["me", undefined, () => memory.me()],
  ["status", undefined, () => memory.status()],
  ["claims", undefined, () => memory.claims.list()],
  ["recall", { query: TEXT }, () => memory.recall(TEXT)],
  ["context", { task: TEXT }, () => memory.context(TEXT)],
  ["check", { text: TEXT }, () => memory.check(TEXT)],
];
for (const [route, body, call] of calls) {
  const direct = await medianMilliseconds(() => bare(route, body));
  process.stdout.write(
    `${route.padEnd(8)} ${await medianMilliseconds(call)} ms, and ${direct} bare\n`,
  );
}
