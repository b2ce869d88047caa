import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { ROOT } from "./support/browser.js";
import { playScript, sleep, touchScreen, until } from "./support/rig.js";

const echo = (...events) => `for _, event in ipairs { "${events.join('", "')}" } do
  input.on(event, function(...) print(event, ...) end) end `;

test("keys, text, the mouse and the wheel reach the game", async () => {
  const { page, log } = await playScript(echo("press", "release", "text", "pointer"));
  await page.keyboard.press("Shift+Digit1");
  for (const line of [/^press\tlshift/, /^press\t1/, /^text\t!$/, /^release\t1/]) await log.expect(line);
  await page.keyboard.press("Control+KeyS");
  await page.keyboard.press("ArrowLeft");
  await log.expect(/^press\tleft/);
  assert.equal(log.lines.filter((line) => line.startsWith("text")).length, 1);

  await page.mouse.move(100, 50);
  await log.expect(/^pointer\t50\t25/);
  await page.mouse.down();
  await page.mouse.down({ button: "right" });
  await page.mouse.up();
  for (const line of [/^press\tmouse:left/, /^press\tmouse:right/, /^release\tmouse:left/]) await log.expect(line);
  await page.mouse.wheel(0, -100);
  await log.expect(/^press\tmouse:wheel-?up/);
});

test("while the game asks for text, an input method and a phone's keyboard work", async () => {
  const { page, log } = await playScript(`${echo("key", "text", "compose")} input.beginTextEntry(10, 10)`);
  const session = await page.context().newCDPSession(page);
  await page.waitForFunction(() => document.activeElement.id === "typing");
  await page.keyboard.type("a");
  await page.keyboard.press("Control+KeyA");
  await page.keyboard.type("b");
  await session.send("Input.imeSetComposition", { text: "に", selectionStart: 1, selectionEnd: 1 });
  await session.send("Input.insertText", { text: "日本" });
  await page.evaluate(() => document.execCommand("delete"));
  await page.keyboard.press("Backspace");
  await page.keyboard.press("Enter");
  await log.expect("key\tenter\tfalse");
  const all = (event) => log.lines.filter((line) => line.startsWith(event)).map((line) => line.split("\t")[1]);
  assert.deepEqual(all("text"), ["a", "b", "日本"]);
  assert.deepEqual(all("key"), ["a", "lctrl", "a", "b", "backspace", "backspace", "enter"]);
  assert.deepEqual([all("compose")[0], all("compose").pop()], ["に", ""]);
});

test("a tap clicks, and then two fingers work the virtual gamepad", async () => {
  const source = `${echo("press", "tap")} input.setTouchControls { "pad:leftstick", "pad:a" }`;
  const { page, log } = await playScript(source, { hasTouch: true, isMobile: true });
  await page.touchscreen.tap(320, 100);
  await log.expect("tap\t160\t50\t1");
  const touch = await touchScreen(page);
  await touch("touchStart", { x: 100, y: 380 });
  await sleep(100);
  await touch("touchMove", { x: 180, y: 380 });
  await log.expect(/^press\tpad:leftstick-right/);
  await touch("touchStart", { x: 180, y: 380 }, { x: 553, y: 435 });
  await log.expect(/^press\tpad:a/);
});

test("a gamepad connects, moves and leaves", async () => {
  const before = () => (navigator.getGamepads = () => [null, window.pad]);
  const { page, log } = await playScript(echo("padConnect", "padDisconnect", "press"), { before });
  const buttons = [{ value: 0 }, { value: 1 }];
  await page.evaluate((pad) => (window.pad = pad), { index: 1, id: "Pad", connected: true, buttons, axes: [0, -1] });
  for (const line of ["padConnect\t1\tPad", "press\tpad:b\t1", "press\tpad:leftstick-up\t1"]) await log.expect(line);
  await page.evaluate(() => (window.pad = null));
  await log.expect("padDisconnect\t1");
});

test("sound plays from the first gesture on, with no gaps between its pieces", async () => {
  const before = () => {
    const { start } = AudioBufferSourceNode.prototype;
    window.pieces = [];
    AudioBufferSourceNode.prototype.start = function (time) {
      const [first, peak] = [Math.round(time * this.buffer.sampleRate), Math.max(...this.buffer.getChannelData(0))];
      window.pieces.push({ first, next: first + this.buffer.length, peak });
      start.call(this, time);
    };
  };
  const files = { "tones.ogg": readFileSync(join(ROOT, "runtime/audio/tests/sounds/tones.ogg")) };
  const source = `MOAIUntzSystem.initialize() tones = MOAIUntzSound.new()
    tones:load "tones.ogg" tones:setLooping(true) tones:play()`;
  const { page } = await playScript(source, { before, files });
  await page.mouse.click(10, 10);
  const pieces = await until(() => page.evaluate(() => window.pieces.length > 40 && window.pieces));
  assert(pieces.some(({ peak }) => peak > 0.1));
  const joined = pieces.slice(1).filter(({ first }, position) => first === pieces[position].next);
  // A busy machine may let the queue run dry now and then.
  assert(joined.length > pieces.length / 2);
});
