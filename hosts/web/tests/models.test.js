import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { ROOT } from "./support/browser.js";
import { colorAt, folderWith, packageGame, publish, until, visit } from "./support/rig.js";

const GAME = `
local model = require "moai.model"
MOAISim.openWindow("Knight", 640, 480)
local layer, viewport, camera = MOAILayer.new(), MOAIViewport.new(), MOAICamera.new()
viewport:setSize(640, 480)
viewport:setScale(640, 480)
camera:setLoc(0, 1, 4)
camera:setNearPlane(0.1)
layer:setViewport(viewport)
layer:setCamera(camera)
MOAIRenderMgr.setRenderTable { layer }
local knight = model.load("knight.glb"):instantiate()
layer:insertProp(knight)
layer:insertProp(model.light("sun", { shadows = true }))
knight:play "run"
print("cooked", knight:getModel():isCooked())`;

test("a cooked model is skinned, lit and drawn", async () => {
  const folder = folderWith({ "main.lua": GAME, "knight.glb": readFileSync(join(ROOT, "tests/assets/knight.glb")) });
  const { page, log } = await visit(await publish(packageGame(folder)));
  await until(async () => Number((await colorAt(page, 320, 220)).split(",")[2]) > 50);
  assert.equal(await colorAt(page, 20, 220), "0,0,0");
  assert.deepEqual(log.lines.filter((line) => !line.includes("ReadPixels")), ["cooked\ttrue"]);
});
