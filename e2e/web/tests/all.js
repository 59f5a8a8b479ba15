// One process for every file, so that they share one server and one browser.
import { readdirSync } from "node:fs";

const files = readdirSync(new URL(".", import.meta.url)).filter((it) => it.endsWith(".test.js"));
for (const file of files.sort()) await import(`./${file}`);
