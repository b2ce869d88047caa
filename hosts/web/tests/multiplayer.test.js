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

/** Serves and publishes an example, in which each player also runs some code every ten steps. */
async function observe(example, code) {
  const folder = folderWith({});
  cpSync(join(ROOT, "examples", example), folder, { recursive: true, filter: (path) => !/Saved|dist/.test(path) });
  renameSync(join(folder, "main.lua"), join(folder, "example.lua"));
  writeFileSync(join(folder, "main.lua"), `dofile "example.lua"
    local replication = require "moai.replication"
    MOAICoroutine.new():run(function()
      while true do
        for _ = 1, 10 do coroutine.yield() end
        ${code}
      end
    end)`);
  const { address, key } = await startServer(folder);
  const flags = ["--connect", address, "--server-key", key];
  const url = await publish(packageGame(folder, ...flags));
  return { address, url, desktop: start("--headless", ...flags, folder) };
}

test("a browser on each transport and a desktop client play one arena match", async () => {
  const ships = `for _, ship in ipairs(replication.objects "ship") do print(ship.state.name, ship:getLoc()) end`;
  const { address, url, desktop } = await observe("arena", ships);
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

test("a browser kicks the ball, and a desktop client sees it roll", async () => {
  const { url, desktop } = await observe("football", `
    local ball, mine = replication.objects("ball")[1], replication.mine "player"
    if ball and mine then
      local x, y = ball:getPosition()
      local myX, myY = mine:getPosition()
      print(math.abs(x - 360) + math.abs(y - 200) > 40 and "rolled" or "still", x - myX, y - myY)
    end`);
  await desktop.expect(/^still/);
  const { page, log } = await visit(url, SMALL);
  await log.expect(/^still/);
  await page.keyboard.down("Space");
  await until(async () => {
    const [, x, y] = log.lines.findLast((line) => /^(still|rolled)/.test(line)).split("\t").map(Number);
    for (const [key, isDown] of Object.entries({ d: x > 8, a: x < -8, s: y > 8, w: y < -8 })) {
      await page.keyboard[isDown ? "down" : "up"](key);
    }
    return desktop.lines.some((line) => line.startsWith("rolled"));
  });
  await log.expect(/^rolled/);
});

test("a browser digs in the dungeon, and a desktop client sees the hole", async () => {
  const { url, desktop } = await observe("dungeon", `
    local cave = replication.objects("cave")[1]
    if cave then
      local tiles = table.concat(replication.copy(cave.state.tiles))
      firstTiles = firstTiles or tiles
      print(tiles == firstTiles and "untouched" or "dug", #replication.objects "hero")
    end`);
  await desktop.expect("untouched\t1");
  const { page, log } = await visit(url, SMALL);
  await log.expect("untouched\t2");
  for (const key of ["Space", "d"]) await page.keyboard.down(key);
  for (const player of [desktop, log]) await player.expect("dug\t2");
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
