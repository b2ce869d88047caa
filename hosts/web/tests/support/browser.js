// Starts Chromium, and serves files to it.

import { execSync } from "node:child_process";
import { copyFileSync, existsSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { createServer } from "node:http";
import { extname, join, resolve } from "node:path";

import { chromium } from "playwright-core";

export const ROOT = resolve(import.meta.dirname, "../../../..");
export const TARGET = resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target");
/** Where `scripts/runtimes` puts the runtimes. */
export const RUNTIMES = join(TARGET, "release/runtimes");

const TYPES = { ".css": "text/css", ".html": "text/html", ".js": "text/javascript", ".wasm": "application/wasm" };

/** Copies the program that `scripts/test` builds into a folder, with the runtimes beside it. Returns its path. */
export function installHost(folder) {
  copyFileSync(process.env.MOAI_HOST ?? join(TARGET, "debug/moai-host"), join(folder, "moai-host"));
  symlinkSync(RUNTIMES, join(folder, "runtimes"));
  return join(folder, "moai-host");
}

/** `CHROMIUM` names the program, if it is not on the PATH. It draws with its own software renderer. */
export function launch(...flags) {
  const executablePath = process.env.CHROMIUM ?? execSync("command -v chromium", { encoding: "utf8" }).trim();
  const args = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", ...flags];
  return chromium.launch({ executablePath, args });
}

/** Serves on loopback, with no special headers. `find` turns a path into a file's name, or into its bytes. */
export async function serve(find) {
  const server = createServer((request, response) => {
    const path = decodeURIComponent(new URL(request.url, "http://localhost").pathname);
    let found = find(path.endsWith("/") ? `${path}index.html` : path);
    if (typeof found === "string") found = existsSync(found) && statSync(found).isFile() && readFileSync(found);
    const type = path.endsWith("/") ? TYPES[".html"] : TYPES[extname(path)];
    response.writeHead(found ? 200 : 404, { "Content-Type": type ?? "application/octet-stream" }).end(found || "");
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  server.unref();
  return `http://127.0.0.1:${server.address().port}`;
}
