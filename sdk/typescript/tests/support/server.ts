import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after } from "node:test";
import { Atodds, type AtoddsOptions } from "atodds";

/** Starts a real server on an empty store, until the file's tests end. */
export async function startServer() {
  const binary = process.env.ATODDS_BIN as string;
  const home = mkdtempSync(join(tmpdir(), "atodds-server-"));
  const place = { cwd: home, env: { PATH: process.env.PATH, HOME: home, ATODDS_MODELS: "none" } };
  const init = execFileSync(binary, ["init", "--json"], { ...place, encoding: "utf8" });
  const token: string = JSON.parse(init).token;

  const serve = ["serve", "--listen", "127.0.0.1:0", "--log-level", "error", "--json"];
  const child = spawn(binary, serve, { ...place, stdio: ["ignore", "pipe", "inherit"] });
  const exited = once(child, "exit");
  after(async () => {
    child.kill("SIGTERM");
    await exited;
    rmSync(home, { recursive: true });
  });
  const ready = await createInterface(child.stdout)[Symbol.asyncIterator]().next();
  if (ready.done) throw new Error("the server ended before it was ready");
  const url: string = JSON.parse(ready.value).url;

  /** An owner's client, on a project of its own. */
  const client = (options: AtoddsOptions = {}) =>
    new Atodds({ url, token, project: crypto.randomUUID(), ...options });
  return { url, token, client };
}
