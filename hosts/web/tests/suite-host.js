#!/usr/bin/env node
// Runs a script in Chromium as `moai-host --offscreen --frames N` runs it, so that the Lua suites can test the web:
//   SUITE_HOST=$PWD/hosts/web/tests/suite-host.js scripts/test --test scripts
// The script can read this machine's files. What it writes stays in the page.

import { randomUUID } from "node:crypto";
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { parseArgs } from "node:util";

import { launch, RUNTIMES, serve } from "./support/browser.js";

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    offscreen: { type: "boolean" },
    strict: { type: "boolean" },
    frames: { type: "string" },
    screenshot: { type: "string" },
    code: { type: "string", short: "s", multiple: true },
  },
});
const script = resolve(positionals[0]);

/** A folder's entries, or a file's bytes. */
function describe(path) {
  if (!statSync(path).isDirectory()) return readFileSync(path).toString("base64");
  const isFolder = (name) => statSync(join(path, name), { throwIfNoEntry: false })?.isDirectory();
  return readdirSync(path).map((name) => [name, isFolder(name)]);
}

// Only this page knows the name under which the disk is served.
const disk = `/${randomUUID()}`;
const origin = await serve((path) => {
  if (path.startsWith(disk)) return Buffer.from(JSON.stringify(describe(path.slice(disk.length))));
  if (path === "/index.html") return Buffer.from("<canvas></canvas>");
  return join(path === "/suite-page.js" ? join(import.meta.dirname, "support") : join(RUNTIMES, "web"), path);
});
const browser = await launch();
const page = await browser.newPage();
// WebGL reports a wrong call only as a warning in the console.
page.on("console", (message) => /INVALID_/.test(message.text()) && console.error(`error: ${message.text()}`));
await page.goto(`${origin}/`);
const { status, stdout, stderr, screenshot } = await page.evaluate(
  async (options) => (await import("/suite-page.js")).run(options).catch((error) => Promise.reject(error.stack)),
  { ...flags, disk, folder: dirname(script), script: basename(script) },
);
await browser.close();
if (screenshot) writeFileSync(flags.screenshot, Buffer.from(screenshot, "base64"));
process.stdout.write(Buffer.from(stdout));
process.stderr.write(Buffer.from(stderr));
process.exitCode = status;
