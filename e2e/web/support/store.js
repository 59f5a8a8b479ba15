import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const binary = process.env.ATODDS_BIN;
const POSTGRES = fileURLToPath(new URL("../../../scripts/postgres", import.meta.url));

/** A new store in a folder of its own, out of reach of the caller's settings. */
export class Store {
  #folder = mkdtempSync(join(tmpdir(), "atodds-web-"));
  #env = { PATH: process.env.PATH, HOME: this.#folder, ATODDS_MODELS: "none" };
  #children = [];
  #database;

  /** With ATODDS_TEST_STORE=postgres, it is in a throwaway database. */
  static async create() {
    if (process.env.ATODDS_TEST_STORE !== "postgres") return new Store();
    const database = spawn(POSTGRES, { stdio: ["pipe", "pipe", "inherit"] });
    const [line] = await once(database.stdout, "data");
    const port = Number.parseInt(line, 10);
    const store = new Store({ ATODDS_DB: `postgres://atodds:atodds@127.0.0.1:${port}/postgres` });
    store.#database = database;
    return store;
  }

  constructor(env = {}) {
    Object.assign(this.#env, env);
    const options = { cwd: this.#folder, env: this.#env };
    this.ownerToken = JSON.parse(execFileSync(binary, ["init", "--json"], options)).token;
  }

  get folder() {
    return this.#folder;
  }

  /** Starts `serve` or `ui`, and gives the URL that it prints once it is ready. */
  listen(command, env = {}, flags = []) {
    const child = spawn(binary, [command, "--listen", "127.0.0.1:0", "--json", ...flags], {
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
    this.#database?.stdin.end();
    rmSync(this.#folder, { recursive: true });
  }
}
