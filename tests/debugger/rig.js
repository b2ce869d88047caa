// Makes games, and debugs them as an editor does.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { copyFileSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after, afterEach } from "node:test";
import { fileURLToPath } from "node:url";

import { DebugClient } from "@vscode/debugadapter-testsupport";

const PATIENCE_MILLISECONDS = Number(process.env.PATIENCE ?? 30) * 1000;
export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

const scratch = realpathSync(mkdtempSync(join(tmpdir(), "moai-debugger-")));
// A build may replace the program while the tests run.
export const HOST = join(scratch, "moai-host");
copyFileSync(process.env.MOAI_HOST ?? join(ROOT, "target/debug/moai-host"), HOST);
process.env.XDG_CACHE_HOME = join(scratch, "cache");

const cleanUps = [];
afterEach(async () => {
  for (const cleanUp of cleanUps.splice(0)) await cleanUp();
});
after(() => rmSync(scratch, { recursive: true, maxRetries: 5 }));

export const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** Returns the first true value of `check`. */
export async function until(check, describe = () => `${check}`) {
  for (const end = Date.now() + PATIENCE_MILLISECONDS; Date.now() < end; await sleep(2)) {
    const value = await check();
    if (value) return value;
  }
  assert.fail(`waited in vain for ${describe()}`);
}

/** Returns a new folder with these files. A string is its main.lua. */
export function folderWith(files) {
  const folder = mkdtempSync(join(scratch, "game-"));
  for (const [name, contents] of Object.entries(typeof files === "string" ? { "main.lua": files } : files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), contents);
  }
  return folder;
}

/** Runs a program until the test ends. */
export function start(program, words, options = {}) {
  const child = spawn(program, words, options);
  cleanUps.push(() => child.kill());
  child.text = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (child.text += text));
  child.expect = (pattern) => until(() => child.text.match(pattern), () => `${pattern} in:\n${child.text}`);
  return child;
}

export class Session {
  output = "";
  stops = [];
  hasTerminated = false;

  static async open(folder) {
    const session = Object.assign(new Session(), { folder, client: new DebugClient(HOST, "dap", "moai-host") });
    const { client } = session;
    client.on("output", ({ body }) => (session.output += body.output));
    client.on("stopped", ({ body }) => session.stops.push(body));
    client.on("exited", ({ body }) => (session.exitCode = body.exitCode));
    client.on("terminated", () => (session.hasTerminated = true));
    await client.start();
    session.adapter = client._adapterProcess;
    cleanUps.unshift(() => Promise.race([client.stop(), sleep(1000)]));
    const [{ body }] = await Promise.all([client.initializeRequest(), client.waitForEvent("initialized")]);
    return Object.assign(session, { capabilities: body });
  }

  /** Starts a game with no window. A breakpoint is a mark, or an object that has one as `at`. */
  static async launch(files, breakpoints = [], { args = ["--headless"], file, ...settings } = {}) {
    const session = await Session.open(typeof files === "string" && files.startsWith("/") ? files : folderWith(files));
    await session.ask("launch", { program: session.folder, args, ...settings });
    if (breakpoints.length > 0) await session.setBreakpoints(breakpoints, file);
    await session.ask("configurationDone");
    return session;
  }

  async ask(command, args = {}) {
    const late = new Promise((_, reject) => setTimeout(reject, PATIENCE_MILLISECONDS, new Error(command)).unref());
    return (await Promise.race([this.client.send(command, args), late])).body;
  }

  #linesOf(file) {
    return readFileSync(join(this.folder, file), "utf8").split("\n");
  }

  /** A mark is a word in a comment at the end of a line. */
  async setBreakpoints(wanted, file = "main.lua") {
    const lineOf = (mark) => this.#linesOf(file).findIndex((line) => line.trimEnd().endsWith(`-- ${mark}`)) + 1;
    const place = (it) => (typeof it === "string" ? { line: lineOf(it) } : { line: lineOf(it.at), ...it });
    const breakpoints = wanted.map(place);
    return (await this.ask("setBreakpoints", { source: { path: join(this.folder, file) }, breakpoints })).breakpoints;
  }

  /** Waits for the next stop, and returns its line's mark, or else the line's number. */
  async stopped() {
    this.stop = await until(() => this.stops.shift(), () => `a stop, after:\n${this.output}`);
    this.frames = (await this.ask("stackTrace", { threadId: this.stop.threadId })).stackFrames;
    const [top] = this.frames;
    return top && (this.#linesOf(top.source.name)[top.line - 1]?.match(/-- (\w+)\s*$/)?.[1] ?? top.line);
  }

  /** Sends each command in turn, and returns where they have stopped. */
  async go(...commands) {
    const marks = [];
    for (const command of commands) {
      await this.ask(command, { threadId: this.stop?.threadId ?? 1 });
      marks.push(await this.stopped());
    }
    return marks.join(" ");
  }

  async evaluate(expression, { level = 0, context = "repl" } = {}) {
    return (await this.ask("evaluate", { expression, context, frameId: this.frames[level]?.id })).result;
  }

  /** Returns the reference of a scope, or of the variable that further names lead to. */
  async find(scope, ...names) {
    const { scopes } = await this.ask("scopes", { frameId: this.frames[0].id });
    let { variablesReference } = scopes.find(({ name }) => name === scope);
    for (const wanted of names) {
      const { variables } = await this.ask("variables", { variablesReference });
      ({ variablesReference } = variables.find(({ name }) => name === wanted));
    }
    return variablesReference;
  }

  async variables(...path) {
    const { variables } = await this.ask("variables", { variablesReference: await this.find(...path) });
    return Object.fromEntries(variables.map(({ name, value }) => [name, value]));
  }

  async set(path, name, value) {
    return (await this.ask("setVariable", { variablesReference: await this.find(...path), name, value })).value;
  }

  expect(pattern) {
    return until(() => this.output.match(pattern), () => `${pattern} in:\n${this.output}`);
  }

  async ended() {
    await until(() => this.hasTerminated, () => `the end, after:\n${this.output}`);
    return this.exitCode;
  }
}

/** Takes a step for ever, and counts them. */
export const COUNTER = `steps = 0
local function tick()
  steps = steps + 1 -- count
  return steps -- counted
end
MOAICoroutine.new():run(function()
  while true do
    tick() -- call
    coroutine.yield() -- yield
  end
end)`;
