// Plays the start of examples/lantern with each kind of device.

import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { ROOT } from "./support/browser.js";
import { folderWith, packageGame, publish, sleep, touchScreen, visit } from "./support/rig.js";

const REPORTER = `
local reporter = MOAICoroutine.new()
reporter:run(function()
  local last
  while true do
    local level = stage:getScene().hasInput and stage:getScene().level
    local hero = level and level.hero
    local state = not hero and "menu" or hero.dy < -100 and "jumping" or hero.dx > 50 and "running" or "standing"
    if state ~= last then print(state) end
    last = state
    coroutine.yield()
  end
end)
reporter:attach(stage.persistent)`;

const folder = folderWith({});
cpSync(join(ROOT, "examples/lantern"), folder, { recursive: true, filter: (path) => !/Saved|dist/.test(path) });
writeFileSync(join(folder, "main.lua"), readFileSync(join(folder, "main.lua")) + REPORTER);
const url = await publish(packageGame(folder));
const viewport = { width: 640, height: 360 };

async function play({ log }, { confirm, run, jump }) {
  await log.expect("menu");
  await sleep(500);
  await confirm();
  await log.expect("standing");
  await run();
  await log.expect("running");
  await jump();
  await log.expect("jumping");
}

test("with keys", async () => {
  const game = await visit(url, { viewport });
  const { keyboard } = game.page;
  await play(game, {
    confirm: () => keyboard.press("Enter"),
    run: () => keyboard.down("ArrowRight"),
    jump: () => keyboard.down("Space"),
  });
});

test("with a pad", async () => {
  const game = await visit(url, { viewport, before: () => (navigator.getGamepads = () => [window.pad]) });
  const hold = (a, x) => {
    const pad = { index: 0, id: "Pad", connected: true, buttons: [{ value: a }], axes: [x, 0] };
    return game.page.evaluate((pad) => (window.pad = pad), pad);
  };
  await hold(0, 0);
  await play(game, {
    confirm: () => hold(1, 0),
    run: () => hold(0, 1),
    jump: () => hold(1, 1),
  });
});

test("with fingers", async () => {
  const game = await visit(url, { viewport, hasTouch: true, isMobile: true });
  const [touch, stick] = [await touchScreen(game.page), { x: 150, y: 280 }];
  await play(game, {
    confirm: () => game.page.touchscreen.tap(320, 215),
    run: () => touch("touchStart", { x: 90, y: 280 }).then(() => sleep(100)).then(() => touch("touchMove", stick)),
    jump: () => touch("touchStart", stick, { x: 553, y: 315 }),
  });
});
