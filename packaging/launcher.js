#!/usr/bin/env node
// Runs the binary from the package that npm has installed for this platform.
const { spawnSync } = require("node:child_process");

const platform = `${process.platform}-${process.arch}`;
let binary;
try {
  binary = require.resolve(`atodds-cli-${platform}/atodds`);
} catch {
  console.error(`atodds-cli has no binary for ${platform}, or npm left optional packages out`);
  process.exit(2);
}
const { status, signal, error } = spawnSync(binary, process.argv.slice(2), { stdio: "inherit" });
if (error) console.error(`atodds could not be started: ${error.message}`);
if (signal) process.kill(process.pid, signal);
process.exit(status ?? 2);
