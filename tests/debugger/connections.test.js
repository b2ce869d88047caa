// Attaching, bad requests, editors that go away, and what stays alive in a pause.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";

import x11 from "x11";

import { COUNTER, HOST, ROOT, Session, folderWith, sleep, start, until } from "./rig.js";

const TALKER = COUNTER.replace("tick() -- call", "print('step', tick()) -- call");

async function startWaiting(folder, ...flags) {
  const game = start(HOST, ["--debug-port=0", ...flags, folder]);
  return Object.assign(game, { port: Number((await game.expect(/can attach to port (\d+)/))[1]) });
}

async function attach(folder, { port }, breakpoints) {
  const session = await Session.open(folder);
  await session.ask("attach", { port });
  await session.setBreakpoints(breakpoints);
  await session.ask("configurationDone");
  return session;
}

async function assertRuns(game) {
  game.text = "";
  await game.expect(/step\t\d+\n[^]*step\t\d+\n/);
}

test("a game goes on when its editor detaches or dies, and takes another", async () => {
  const folder = folderWith(TALKER);
  const game = await startWaiting(folder, "--headless");
  for (const leave of [(session) => session.ask("disconnect"), (session) => session.adapter.kill("SIGKILL")]) {
    const session = await attach(folder, game, ["counted"]);
    assert.equal(await session.stopped(), "counted");
    assert.equal(await session.go("stepBack"), "count");
    const second = await attach(folder, game, []);
    await second.ended();
    assert.match(second.output, /Another debugger is attached/);
    await leave(session);
    await assertRuns(game);
  }
});

test("a connection without the key gets nothing", async () => {
  const game = await startWaiting(folderWith(TALKER), "--headless");
  const body = JSON.stringify({ seq: 1, type: "request", command: "terminate" });
  const socket = connect(game.port, "127.0.0.1").on("error", () => {});
  socket.write(`POST / HTTP/1.1\r\nHost: localhost\r\nContent-Length: ${body.length}\r\n\r\n${body}`);
  await new Promise((resolve) => socket.resume().on("close", resolve));
  assert.equal(socket.bytesRead, 0);
  await assertRuns(game);
});

test("an adapter does not attach to a program that has taken over a dead game's port", async () => {
  const folder = folderWith(TALKER);
  const game = await startWaiting(folder, "--headless");
  game.kill("SIGKILL");
  await once(game, "exit");
  const other = createServer((socket) => socket.on("error", () => {}).pipe(socket)).listen(game.port, "127.0.0.1");
  await once(other.unref(), "listening");
  await assert.rejects(attach(folder, game, []), /another program has that port/);
});

test("malformed requests get errors, and the game goes on", async () => {
  const session = await Session.launch(TALKER, ["counted"]);
  await session.stopped();
  const frame = (text) => `Content-Length: ${text.length}\r\n\r\n${text}`;
  session.adapter.stdin.write(`${frame("{nope")}Hello\r\n\r\n${frame("[1]")}Content-Length: 99999999999\r\n\r\n`);
  await session.expect(/not JSON[^]*no Content-Length[^]*not a request[^]*more than 16 MiB/);
  const commands = "launch attach setBreakpoints stackTrace scopes variables setVariable evaluate".split(" ");
  const odd = (value) => Object.fromEntries(
    ["threadId", "frameId", "variablesReference", "expression", "source", "name"].map((name) => [name, value]),
  );
  for (const args of [{}, 5, "text", [], odd(-1e99), odd({}), odd(null)]) {
    for (const command of [...commands, "configure", "history"]) await assert.rejects(session.ask(command, args));
  }
  await session.setBreakpoints([]);
  await session.ask("continue");
  await assert.rejects(session.ask("stepBack"), /pause it first/);
  await session.expect(/step\t9\n/);
  assert.doesNotMatch(session.output, /error:/);
});

test("a launch or an attach that cannot work says why", async () => {
  const session = await Session.open(folderWith(""));
  await assert.rejects(session.ask("launch", { program: "nowhere.lua" }), /there is no script or folder/);
  await assert.rejects(session.ask("attach", { port: 0 }), /start one with --debug-port/);
  await session.ask("launch", { program: session.folder, args: ["--nonsense"] });
  assert.equal(await session.ended(), 2);
  assert.match(session.output, /--nonsense/);
});

test("a paused server keeps its clients, and can step back over their messages", async () => {
  const folder = folderWith(`local net, rpc = require "moai.net", require "moai.rpc"
    net.configure { timeout = 2 }
    local add = rpc.define("add", "server", function(peer, number)
      total = (total or 0) + number -- add
      return total -- reply
    end, { timeout = 60 })
    net.on("disconnect", function() print "dropped" end)
    net.on("connect", function()
      for number = 1, net.role() == "client" and 3 or 0 do print("total", add:call(number)) end
    end)`);
  const server = await startWaiting(folder, "--server", "--bind=127.0.0.1", "--port=0", "--max-handler-time=0.5");
  const [, address] = await server.expect(/listening on (\S+)/);
  const session = await attach(folder, server, ["reply"]);
  await until(() => session.ask("evaluate").catch(({ message }) => message.includes("pause it first")));
  const client = start(HOST, ["--headless", "--connect", address, folder]);
  await session.stopped();
  await sleep(4000);
  assert.equal(await session.go("continue", "continue", "reverseContinue", "stepBack"), "reply reply reply add");
  assert.equal(await session.evaluate("total, number, peer.id"), "1, 2, 1");
  await session.ask("disconnect");
  await client.expect(/total\t6/);
  assert.doesNotMatch(client.text + server.text + session.output, /dropped|diverges|error/);
});

test("a paused game's window answers the system, and can be closed", async () => {
  const [, number] = await start("Xvfb", ["-displayfd", "1", "-nolisten", "tcp", "-noreset"]).expect(/^(\d+)\n/m);
  const source = `MOAISim.openWindow("Paused", 64, 64) ${COUNTER}`;
  const env = { DISPLAY: `:${number}`, XDG_CACHE_HOME: folderWith({}) };
  const session = await Session.launch(source, [{ at: "count", condition: "steps > 5" }], { args: [], env });
  await session.stopped();
  const search = spawnSync("xdotool", ["search", "--name", "Paused"], { env: { ...process.env, ...env } });
  const window = Number(search.stdout);
  const { client, screen } = await promisify(x11.createClient)({ display: env.DISPLAY });
  const atom = (name) => promisify(client.InternAtom).call(client, false, name);
  async function send(protocol) {
    const event = Buffer.alloc(32);
    event.set([33, 32]);
    const words = [window, await atom("WM_PROTOCOLS"), await atom(protocol), 0, window];
    words.forEach((word, place) => event.writeUInt32LE(word, 4 + 4 * place));
    client.SendEvent(window, false, 0, event);
  }
  client.ChangeWindowAttributes(screen[0].root, { eventMask: x11.eventMask.SubstructureNotify });
  const [[answer]] = await Promise.all([once(client, "event"), send("_NET_WM_PING")]);
  assert.equal(answer.name, "ClientMessage");
  await send("WM_DELETE_WINDOW");
  assert.equal(await session.ended(), 0);
  client.terminate();
});

test("a packaged game has no debugger", () => {
  const folder = folderWith("print 'played'");
  const program = `${spawnSync(HOST, ["package", folder]).stdout}`.trim().split("\n").pop();
  for (const word of ["--debug-port=0", "--debug-adapter=1", "dap"]) {
    const { status, stdout } = spawnSync(program, ["--headless", "--frames=1", word]);
    assert.deepEqual([status, `${stdout}`], [2, ""], word);
  }
});

test("the settings that `new` writes are those that the extension declares, and they launch", async () => {
  const folder = join(folderWith({}), "game");
  spawnSync(HOST, ["new", folder]);
  const read = (path) => JSON.parse(readFileSync(path, "utf8").replaceAll("${workspaceFolder}", folder));
  const [declared] = read(join(ROOT, "editors/vscode/package.json")).contributes.debuggers;
  for (const { type, request, name, ...settings } of read(join(folder, ".vscode/launch.json")).configurations) {
    assert.equal(type, declared.type);
    for (const key of Object.keys(settings)) assert(declared.configurationAttributes[request].properties[key], key);
    if (request !== "launch") continue;
    const args = [...(settings.args ?? []), ...(settings.test ? [] : ["--headless"])];
    const session = await Session.launch(folder, [], { ...settings, args, stopOnEntry: true });
    await session.stopped();
    assert.equal(session.stop.reason, "entry", name);
  }
});
