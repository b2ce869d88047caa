// Makes games, packages them, and plays them in a page.

import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after, afterEach } from "node:test";

import { installHost, launch, serve } from "./browser.js";

const PATIENCE_MILLISECONDS = Number(process.env.PATIENCE ?? 30) * 1000;

const scratch = mkdtempSync(join(tmpdir(), "moai-web-"));
const HOST = installHost(scratch);

const browser = await launch("--autoplay-policy=document-user-activation-required");
const children = [];
afterEach(() => {
  children.splice(0).forEach((child) => child.kill());
  return Promise.all(browser.contexts().map((context) => context.close()));
});
after(async () => {
  await browser.close();
  rmSync(scratch, { recursive: true });
});

export const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** Returns the first true value of `check`. */
export async function until(check, describe = () => `${check}`) {
  for (const end = Date.now() + PATIENCE_MILLISECONDS; Date.now() < end; await sleep(20)) {
    const value = await check();
    if (value) return value;
  }
  assert.fail(`waited in vain for ${describe()}`);
}

/** What a page or a program has printed. */
class Log {
  lines = [];
  #next = 0;

  /** Waits for a line, after the one that was last waited for. A string must be the whole line. */
  async expect(wanted) {
    const matches = (line) => (typeof wanted === "string" ? line === wanted : wanted.test(line));
    const find = () => this.lines.findIndex((line, position) => position >= this.#next && matches(line)) + 1;
    this.#next = await until(find, () => `${wanted} in:\n${this.lines.slice(-40).join("\n")}`);
    return this.lines[this.#next - 1];
  }
}

/** Returns a new folder with these files. */
export function folderWith(files) {
  const folder = join(mkdtempSync(join(scratch, "game-")), "game");
  mkdirSync(folder);
  for (const [name, contents] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), contents);
  }
  return folder;
}

export const run = (...words) => spawnSync(HOST, words, { encoding: "utf8" });

/** Starts moai-host until the test ends, and returns its log. */
export function start(...words) {
  const [child, log] = [spawn(HOST, words), new Log()];
  children.push(child);
  for (const stream of [child.stdout, child.stderr]) {
    let unfinished = "";
    stream.on("data", (text) => {
      const lines = (unfinished + text).split("\n");
      unfinished = lines.pop();
      log.lines.push(...lines);
    });
  }
  return Object.assign(log, { stop: () => child.kill() });
}

/** Returns the package's folder. */
export function packageGame(folder, ...flags) {
  const { status, stdout, stderr } = run("package", folder, "--target", "web", ...flags);
  assert.equal(status, 0, stderr);
  return dirname(stdout.trim().split("\n").pop());
}

/** Serves a package from a subfolder, as itch.io does. `change` may replace a file's bytes. Returns its address. */
export async function publish(folder, change = (_, bytes) => bytes) {
  const find = (path) => path.startsWith("/html/") && change(path, readFileSync(join(folder, path.slice(6))));
  return `${await serve(find)}/html/`;
}

/**
 * Opens a page in a new profile, unless `context` is given. `prepare` is called with the empty page and the address.
 * `before` runs in the page, before its own scripts.
 */
export async function visit(url, { context, prepare, before, ...options } = {}) {
  context ??= await browser.newContext({ viewport: { width: 640, height: 480 }, ...options });
  const [page, log] = [await context.newPage(), new Log()];
  page.setDefaultTimeout(PATIENCE_MILLISECONDS);
  page.on("console", (message) => log.lines.push(message.text()));
  page.on("pageerror", (error) => log.lines.push(`uncaught: ${error.stack}`));
  if (before) await page.addInitScript(before);
  await prepare?.(page, url);
  await page.goto(url);
  return { page, log, context };
}

/** Packages a script, opens it, and waits until it runs. It has a window of 320 x 240, with `layer` and `box`. */
export async function playScript(source, { files = {}, ...options } = {}) {
  const stage = readFileSync(join(import.meta.dirname, "stage.lua"));
  const folder = folderWith({ "main.lua": `require "stage" ${source}`, "stage.lua": stage, ...files });
  const visited = await visit(await publish(packageGame(folder)), options);
  await visited.log.expect("running");
  return visited;
}

/** Returns the red, green and blue that a screenshot has at a CSS pixel. */
export async function colorAt(page, x, y) {
  const png = await page.screenshot({ clip: { x, y, width: 1, height: 1 }, scale: "css" });
  return page.evaluate(async (bytes) => {
    const context = new OffscreenCanvas(1, 1).getContext("2d");
    context.drawImage(await createImageBitmap(new Blob([new Uint8Array(bytes)])), 0, 0);
    return [...context.getImageData(0, 0, 1, 1).data.slice(0, 3)].join();
  }, [...png]);
}

export const untilColor = (page, x, y, color) =>
  until(async () => (await colorAt(page, x, y)) === color.join(), () => `the colour ${color} at ${x}, ${y}`);

/** Returns a function that sends a touch event with these fingers, each an `x` and a `y`. */
export async function touchScreen(page) {
  const session = await page.context().newCDPSession(page);
  return (type, ...points) =>
    session.send("Input.dispatchTouchEvent", { type, touchPoints: points.map((point, id) => ({ id, ...point })) });
}

/** Headless Chromium never hides a page, so this does what it would: no animation frames come. */
export function setHidden(page, isHidden) {
  return page.evaluate((value) => {
    window.realRequest ??= window.requestAnimationFrame.bind(window);
    const waiting = window.waitingForFrames ?? [];
    window.waitingForFrames = [];
    window.requestAnimationFrame = value ? (callback) => window.waitingForFrames.push(callback) : window.realRequest;
    Object.defineProperty(document, "hidden", { value, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
    waiting.forEach((callback) => window.requestAnimationFrame(callback));
  }, isHidden);
}
