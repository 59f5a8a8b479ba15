import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const binary = process.env.ATODDS_BIN;

/** A new store in a folder of its own, out of reach of the caller's settings. */
export class Store {
  #folder = mkdtempSync(join(tmpdir(), "atodds-web-"));
  #env = { PATH: process.env.PATH, HOME: this.#folder, ATODDS_MODELS: "none" };
  #children = [];

  constructor() {
    const options = { cwd: this.#folder, env: this.#env };
    this.ownerToken = JSON.parse(execFileSync(binary, ["init", "--json"], options)).token;
  }

  /** Starts `serve` or `ui`, and gives the URL that it prints once it is ready. */
  listen(command, env = {}) {
    const child = spawn(binary, [command, "--listen", "127.0.0.1:0", "--json"], {
      cwd: this.#folder,
      env: { ...this.#env, ...env },
    });
    this.#children.push(child);
    let [printed, logged] = ["", ""];
    return new Promise((resolve, reject) => {
      child.stderr.on("data", (chunk) => {
        logged += chunk;
      });
      child.stdout.on("data", (chunk) => {
        printed += chunk;
        if (printed.trimEnd().endsWith("}")) resolve(JSON.parse(printed).url);
      });
      child.on("error", reject);
      child.on("exit", () => reject(new Error(`atodds ${command} ended: ${logged}`)));
    });
  }

  async remove() {
    const running = this.#children.filter((child) => child.kill("SIGKILL"));
    await Promise.all(running.map((child) => once(child, "exit")));
    rmSync(this.#folder, { recursive: true });
  }
}
