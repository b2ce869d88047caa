// Looking at a game that has stopped, and changing it.

import assert from "node:assert/strict";
import { test } from "node:test";

import { Session } from "./rig.js";

const WORLD = `local speed = 1.5
score = 7
local function move(ship, ...)
  local name, path, bytes = "Ada\\n", {}, "\\255"
  for n = 1, 5000 do path[n] = n * n end
  path.isClosed = true
  local spy = setmetatable({}, { __index = error, __tostring = error })
  spy.self = spy
  print(name, speed, score, ship:getLoc(), ship.fuel, path[4000]) -- here
end
local ship, carrier = MOAIProp2D.new(), MOAITransform.new()
ship.name, ship.fuel, carrier.name = "ship", 9, "carrier"
ship:setLoc(3, 4)
ship:setParent(carrier)
move(ship, "extra")`;

async function stopInWorld() {
  const session = await Session.launch(WORLD, ["here"], { args: [] });
  await session.stopped();
  return session;
}

test("locals, upvalues, globals and tables are shown without running the game's code", async () => {
  const session = await stopInWorld();
  assert.deepEqual(await session.variables("Locals"), {
    "ship": 'MOAIProp2D "ship"', "name": '"Ada\\n"', "path": "{ 1, 4, 9, 16, 25, 36, ... }", "bytes": '"\\255"',
    "spy": "{ self = {...} }", "...[1]": '"extra"',
  });
  assert.deepEqual(await session.variables("Upvalues"), { speed: "1.5" });
  assert.equal((await session.variables("Globals")).score, "7");
  assert.deepEqual(Object.keys(await session.variables("Locals", "spy", "self")), ["self", "(metatable)"]);
  const variablesReference = await session.find("Locals", "path");
  const page = async (part) => (await session.ask("variables", { variablesReference, ...part })).variables;
  assert.deepEqual((await page({ filter: "indexed", start: 3999, count: 1 })).map(({ name }) => name), ["[4000]"]);
  assert.deepEqual((await page({ filter: "named" })).map(({ name }) => name), ["isClosed"]);
  assert.equal((await page({})).length, 1001);
});

test("an object shows its fields, attributes and links", async () => {
  const session = await stopInWorld();
  assert.equal((await session.variables("Locals", "ship")).fuel, "9");
  assert.equal((await session.variables("Locals", "ship", "(attributes)")).ATTR_Y_LOC, "4");
  const links = await session.variables("Locals", "ship", "(links)");
  assert.equal(links["INHERIT_TRANSFORM from TRANSFORM_TRAIT"], 'MOAITransform "carrier"');
});

test("a replicated state shows its fields and collections", async () => {
  const session = await Session.launch(`local replication = require "moai.replication"
    replication.define("hero", { create = MOAITransform.new, state = { health = "u8", bag = { map = "u8" } } })
    local hero = replication.spawn("hero", { state = { health = 3, bag = { rope = 1 } } })
    print(hero.state.bag.rope) -- here`, ["here"]);
  await session.stopped();
  assert.deepEqual(await session.variables("Locals", "hero", "state"), { bag: "{ rope = 1 }", health: "3" });
  await session.set(["Locals", "hero", "state", "bag"], "rope", "2");
  await session.ask("continue");
  await session.expect(/^2\n/);
});

test("values can be set and evaluated, in any frame", async () => {
  const session = await stopInWorld();
  assert.equal(await session.set(["Locals"], "name", "'Grace ' .. score"), '"Grace 7"');
  await session.set(["Upvalues"], "speed", "speed * 2");
  await session.set(["Locals", "ship", "(attributes)"], "ATTR_X_LOC", "30");
  await session.set(["Locals", "ship"], "fuel", "1");
  await session.set(["Locals", "path"], "[4000]", "false");
  assert.equal(await session.evaluate("score = score + #path"), "");
  assert.equal(await session.evaluate("select('#', ...), ship:getLoc()"), "1, 30, 4");
  assert.equal(await session.evaluate("carrier.name", { level: 1 }), '"carrier"');
  await session.ask("continue");
  await session.ended();
  assert.equal(session.output, "Grace 7\t3\t5007\t30\t1\tfalse\n");
});

test("an evaluation that fails, waits or never ends does no harm", async () => {
  const session = await stopInWorld();
  for (const [code, problem, context] of [
    ["1 +", /evaluation:1:/],
    ["name.x.y", /attempt to index/],
    ["error {}", /\{\}/],
    ["coroutine.yield()", /cannot wait/],
    ["local function spin() while true do end end while true do xpcall(spin, spin) end", /at most 3 s/],
    ["local function f() return 1 + f() end f()", /stack overflow/],
    ["os.exit()", /hover/, "hover"],
  ]) {
    await assert.rejects(session.evaluate(code, { context }), problem);
  }
  await session.ask("continue");
  assert.equal(await session.ended(), 0);
  assert.match(session.output, /^Ada\n\t1.5/);
});
