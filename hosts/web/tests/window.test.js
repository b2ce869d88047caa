import assert from "node:assert/strict";
import { test } from "node:test";

import { playScript, until } from "./support/rig.js";

/** `on(key, action)` runs an action when a key is pressed, and prints its results. */
const PRELUDE = `local window = require "moai.window"
  local function on(key, action)
    input.on("press", function(name) if name == key then print(key, action()) end end)
  end `;

test("the game learns its pixels and its languages, and sets its cursor and its icon", async () => {
  const source = `${PRELUDE} local image = MOAIImage.new() image:init(8, 8)
    on("a", function()
      return window.getLocales()[1], #window.getDisplays(), window.getScale(), window.getPixelSize()
    end)
    on("b", function() window.setCursor "grab" window.setIcon(image) end)
    on("c", function() window.setCursorPicture(image, 2, 3) end)`;
  const { page, log } = await playScript(source, { locale: "pt-BR", deviceScaleFactor: 1.25 });
  await page.keyboard.press("a");
  await log.expect("a\tpt-BR\t1\t1.25\t800\t600");
  const cursor = () => page.evaluate(() => document.getElementById("canvas").style.cursor);
  await page.keyboard.press("b");
  await until(async () => (await cursor()) === "grab");
  assert.match(await page.getAttribute("link[rel=icon]", "href"), /^data:image\/png/);
  await page.keyboard.press("c");
  await until(async () => /^url\("data:image\/png.* 2 3, auto$/.test(await cursor()));
});

test("the game copies, and reads the clipboard once the player has pasted", async () => {
  const source = `${PRELUDE} on("v", window.getClipboard) on("c", function() return window.setClipboard "é日" end)`;
  const { page, log } = await playScript(source, { permissions: ["clipboard-read", "clipboard-write"] });
  await page.keyboard.press("v");
  await log.expect(/^v\tnil\tcannot read the clipboard: .* only when the player pastes/);
  await page.evaluate(() => navigator.clipboard.writeText("pasted"));
  await page.keyboard.press("Control+KeyV");
  await log.expect("v\tpasted");
  await page.keyboard.press("c");
  await until(async () => (await page.evaluate(() => navigator.clipboard.readText())) === "é日");

  await page.evaluate(() => void (navigator.clipboard.writeText = () => Promise.reject(new Error("denied"))));
  await page.keyboard.press("c");
  await log.expect(/^warning: the browser has not let the game write to the clipboard: denied/);
});

test("an address opens in a page that cannot reach the game's", async () => {
  const source = `${PRELUDE} input.on("text", function(text) window.openURL(text) end) input.beginTextEntry()`;
  const { page, context } = await playScript(source);
  await page.waitForFunction(() => document.activeElement.id === "typing");
  await page.mouse.click(10, 10);
  const address = `${page.url()}?again`;
  const [opened] = await Promise.all([context.waitForEvent("page"), page.keyboard.insertText(address)]);
  await until(() => opened.url() !== "about:blank");
  await opened.waitForLoadState("domcontentloaded");
  assert.equal(await opened.evaluate(() => window.opener), null);
});

test("a dropped file can be read", async () => {
  const { page, log } = await playScript(`${PRELUDE}
    window.on("drop", function(path) print(path, io.open(path):read()) end)`);
  await page.evaluate(() => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File(["contents"], "../map.txt"));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
  });
  await log.expect("/dropped/map.txt\tcontents");
});

test("the pointer is locked at a click, and gives its motion", async () => {
  const source = `${PRELUDE} window.setPointerLock(true) window.on("motion", function() print "motion" end)
    window.on("change", function() print("locked", window.isPointerLocked()) end)
    on("u", function() window.setPointerLock(false) end)`;
  const { page, log } = await playScript(source);
  await page.mouse.click(100, 100);
  await log.expect("locked\ttrue");
  await page.mouse.move(130, 100);
  await log.expect("motion");
  await page.keyboard.press("u");
  await log.expect("locked\tfalse");
});

test("a pad rumbles", async () => {
  const before = () => {
    const playEffect = async (...effect) => console.log(JSON.stringify(effect));
    const pad = { index: 0, id: "Pad", connected: true, buttons: [], axes: [], vibrationActuator: { playEffect } };
    navigator.getGamepads = () => [pad];
  };
  const script = `input.on("padConnect", function(pad) input.rumble(pad, 1, 0.5, 0.25) end)`;
  const { log } = await playScript(script, { before });
  await until(() => log.lines.includes('["dual-rumble",{"strongMagnitude":1,"weakMagnitude":0.5,"duration":250}]'));
});
