import assert from "node:assert/strict";
import { test } from "node:test";

import { colorAt, playScript, setHidden, sleep, until, untilColor } from "./support/rig.js";

const [GREEN, BLUE, BLACK] = [[0, 255, 0], [0, 0, 255], [0, 0, 0]];
const canvasSize = (page) => page.evaluate(() => ["width", "height"].map((side) => window.canvas[side]).join());

test("the canvas fills the page at the device's pixel ratio, with bars around the game", async () => {
  const { page, log } = await playScript("", { viewport: { width: 360, height: 640 }, deviceScaleFactor: 2.5 });
  assert.equal(await canvasSize(page), "900,1600");
  await untilColor(page, 180, 320, GREEN);
  assert.deepEqual([await colorAt(page, 5, 320), await colorAt(page, 180, 100)], [BLUE.join(), BLACK.join()]);
  await page.setViewportSize({ width: 640, height: 360 });
  await untilColor(page, 320, 180, GREEN);
  assert.equal(await canvasSize(page), "1600,900");
  assert.deepEqual(log.lines.filter((line) => !line.includes("ReadPixels")), ["running"]);
});

test("a game that handles resizing is told the page's size", async () => {
  const { log } = await playScript(`input.on("resize", function(...) width, height = ... end)
    MOAICoroutine.new():run(function() repeat coroutine.yield() until width print(width, height) end)`);
  await log.expect("640\t480");
});

test("the picture comes back after the context is lost, twice", async () => {
  const { page } = await playScript(`input.on("key", function() box:addLoc(50, 0) end)`);
  await page.evaluate(() => (window.loser = window.canvas.getContext("webgl2").getExtension("WEBGL_lose_context")));
  for (const x of [420, 520]) {
    await page.evaluate(() => window.loser.loseContext());
    await page.keyboard.press("a");
    await sleep(100);
    await page.evaluate(() => window.loser.restoreContext());
    await untilColor(page, x, 240, GREEN);
  }
});

test("a game waits in a hidden tab, and does not make up for that time", async () => {
  const { page, log } = await playScript(`input.on("key", function() print(MOAISim.getElapsedTime()) end)`);
  const gameTime = async () => Number(await page.keyboard.press("a").then(() => log.expect(/^[\d.]+$/)));
  const [before, began] = [await gameTime(), Date.now()];
  await setHidden(page, true);
  await sleep(1500);
  await setHidden(page, false);
  const passed = (await gameTime()) - before;
  assert(passed > 0 && passed < (Date.now() - began) / 1000 - 1.2, `${passed} s of the game have passed`);
});

test("an error shows the error screen and goes to the console, and a click dismisses it", async () => {
  const { page, log } = await playScript(`input.on("key", function() error "on purpose" end)`);
  await untilColor(page, 320, 240, GREEN);
  await page.keyboard.press("a");
  await log.expect(/^error: main.lua:1: on purpose/);
  await until(async () => (await colorAt(page, 320, 240)) !== GREEN.join());
  await page.mouse.click(10, 10);
  await untilColor(page, 320, 240, GREEN);
});

test("the title, the cursor and fullscreen follow the scripts, and an exit is shown", async () => {
  const { page } = await playScript(`input.on("key", function(key)
    if key == "f" then MOAISim.openWindow("<b>Big</b>", 320, 240) MOAISim.enterFullscreenMode() MOAISim.hideCursor() end
    if key == "w" then MOAISim.exitFullscreenMode() end
    if key == "q" then os.exit() end
  end)`);
  assert.equal(await page.title(), "game");
  await page.keyboard.press("f");
  await page.waitForFunction(() => document.fullscreenElement && window.canvas.style.cursor === "none");
  assert.equal(await page.title(), "<b>Big</b>");
  await page.keyboard.press("w");
  await page.waitForFunction(() => !document.fullscreenElement);
  await page.keyboard.press("q");
  await page.getByText("The game has ended.").waitFor();
  await page.waitForFunction(() => document.activeElement.textContent === "Play again");
});

test("running out of memory is reported as that", async () => {
  const { page } = await playScript(`kept = {}
    input.on("key", function() for i = 1, 99 do kept[i] = MOAIImage.new() kept[i]:init(8192, 8192) end end)`);
  await page.keyboard.press("a");
  await page.getByText("The game has run out of memory.").waitFor();
});

test("a game in a frame leaves the keyboard to the page around it, until it is clicked", async () => {
  const { page, log } = await playScript(`input.beginTextEntry() input.on("text", print)`);
  await page.route("**/around", (route) =>
    route.fulfill({ contentType: "text/html", body: `<input autofocus><iframe src="/html/"></iframe>` }),
  );
  await page.goto(new URL("/around", page.url()).href);
  await log.expect("running");
  await page.keyboard.type("outer");
  await page.locator("iframe").click();
  await page.keyboard.type("i");
  await log.expect("i");
  assert.equal(await page.locator("input").inputValue(), "outer");
});
