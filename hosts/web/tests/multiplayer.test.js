import assert from "node:assert/strict";
import { cpSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { ROOT } from "./support/browser.js";
import { folderWith, packageGame, publish, setHidden, sleep, start, until, visit } from "./support/rig.js";

const WITHOUT_WEBTRANSPORT = { before: () => delete window.WebTransport };
const SMALL = { viewport: { width: 240, height: 160 } };

async function startServer(folder, ...flags) {
  const log = start("--server", "--bind=127.0.0.1", "--port=0", "--webtransport-port=0", ...flags, folder);
  const [, address, key] = (await log.expect(/^listening on/)).match(/on (\S+) with the public key (\w+)/);
  return { log, address, key };
}

/** Each player prints where it sees the ships of the players. */
const OBSERVED_ARENA = `dofile "arena.lua"
  MOAICoroutine.new():run(function()
    while true do
      for _ = 1, 10 do coroutine.yield() end
      for _, ship in ipairs(require("moai.replication").objects "ship") do print(ship.state.name, ship:getLoc()) end
    end
  end)`;

test("a browser on each transport and a desktop client play one arena match", async () => {
  const folder = folderWith({});
  cpSync(join(ROOT, "examples/arena"), folder, { recursive: true, filter: (path) => !/Saved|dist/.test(path) });
  renameSync(join(folder, "main.lua"), join(folder, "arena.lua"));
  writeFileSync(join(folder, "main.lua"), OBSERVED_ARENA);
  const { address, key } = await startServer(folder);
  const url = await publish(packageGame(folder, "--connect", address, "--server-key", key));

  const desktop = start("--headless", "--connect", address, "--server-key", key, folder);
  await desktop.expect(/^Player 1\t/);
  const browsers = [];
  for (const [transport, options] of [["WebTransport", {}], ["WebSocket", WITHOUT_WEBTRANSPORT]]) {
    const browser = await visit(url, { ...SMALL, ...options });
    await browser.log.expect(`reaching ${address} through ${transport}`);
    await desktop.expect(new RegExp(`^Player ${browsers.push(browser) + 1}\t`));
  }
  for (const [position, { page }] of browsers.entries()) {
    const ship = new RegExp(`^Player ${position + 2}\t`);
    const placeIn = async (log) => (await log.expect(ship)).split("\t").slice(1, 3).map(Number);
    const [x, y] = await placeIn(desktop);
    const keys = [x > 0 ? "a" : "d", y > 0 ? "s" : "w"];
    for (const key of keys) await page.keyboard.down(key);
    for (const log of [desktop, ...browsers.map((browser) => browser.log)]) {
      await until(async () => Math.hypot(...(await placeIn(log)).map((value, axis) => value - [x, y][axis])) > 30);
    }
    for (const key of keys) await page.keyboard.up(key);
  }
});

const ECHO = `local net, rpc = require "moai.net", require "moai.rpc"
  net.configure { timeout = 3, retryInterval = 0.5, retries = 30 }
  local echo = rpc.define("echo", "server", function(_, text) return text end)
  net.on("connect", function() print "connected" end)
  net.on("disconnect", function(_, ...) print("disconnected", ...) end)
  MOAISim.openWindow("", 64, 64)
  require("moai.input").on("key", function()
    MOAICoroutine.new():run(function() print("echoed", #assert(echo:call(("x"):rep(60000)))) end)
  end)`;

for (const [transport, options] of [["WebTransport", {}], ["WebSocket", WITHOUT_WEBTRANSPORT]]) {
  test(`${transport} carries a large call, outlasts a hidden tab and a restart, and says goodbye`, async () => {
    const folder = folderWith({ "main.lua": ECHO });
    const { address, log: first } = await startServer(folder);
    const url = await publish(packageGame(folder, "--connect", address));
    const { page, log } = await visit(url, { ...SMALL, ...options });
    await log.expect("connected");
    await setHidden(page, true);
    await sleep(4000);
    await setHidden(page, false);
    await page.keyboard.press("a");
    await log.expect("echoed\t60000");
    assert(!log.lines.some((line) => line.startsWith("disconnected")));

    first.stop();
    await log.expect(/^disconnected/);
    await sleep(1500);
    const { log: second } = await startServer(folder, `--port=${address.split(":")[1]}`);
    await log.expect("connected");
    await page.goto("about:blank");
    await second.expect(/^disconnected/);
  });
}

test("a server with another key than the pinned one is refused", async () => {
  const folder = folderWith({ "main.lua": ECHO });
  const { address } = await startServer(folder);
  const url = await publish(packageGame(folder, "--connect", address, "--server-key", "ab".repeat(32)));
  const { log } = await visit(url);
  await log.expect(/^disconnected.*the server's key is/);
});
