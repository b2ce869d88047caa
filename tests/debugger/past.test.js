// Going back in time.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { COUNTER, HOST, Session, folderWith } from "./rig.js";

const FAST = { args: ["--headless", "--frames=100000"] };

test("steps go back through calls and yields, and forward to the present", async () => {
  const session = await Session.launch(COUNTER, [{ at: "counted", condition: "steps == 30" }]);
  assert(session.capabilities.supportsStepBack);
  await session.stopped();
  assert.equal(await session.go("stepBack"), "count");
  assert.match(session.stop.description, /In the past/);
  assert.equal(await session.evaluate("steps"), "29");
  assert.equal(await session.go("stepBack", "stepBack", "stepBack", "stepBack"), "call 7 yield call");
  assert.equal(await session.evaluate("steps"), "28");
  assert.equal(await session.go("stepIn", "stepOut", "continue"), "count yield counted");
  assert.equal(session.output, "You are back in the present.\n");
  assert.equal(await session.go("next"), "yield");
  assert.equal(await session.evaluate("steps"), "30");
});

const LUCK = `local gold, log = 0, io.open("log.txt", "w")
local function rob()
  gold = nil -- rob
end
MOAICoroutine.new():run(function()
  for day = 1, 2000 do
    if gold then gold = gold + math.random(9) + os.time() % 2 end
    if day == 70 then rob() end
    log:write "."
    coroutine.yield()
  end
  log:close()
  local prize = 5 -- prize
  print(gold + prize) -- crash
end)`;

test("reverse continue finds the cause of an error long before it, and repeats no write", async () => {
  const session = await Session.launch(LUCK, [], FAST);
  assert.equal(await session.stopped(), "crash");
  writeFileSync(join(session.folder, "log.txt"), "kept");
  assert.equal(await session.go("stepBack", "stepBack"), "crash prize");
  await session.setBreakpoints(["rob"]);
  assert.equal(await session.go("reverseContinue"), "rob");
  assert.equal(await session.evaluate("day", { level: 1 }), "70");
  await session.go("reverseContinue");
  assert.deepEqual([session.stop.reason, session.frames[0].line], ["entry", 1]);
  assert.equal(await session.go("continue", "continue"), "rob crash");
  assert.equal(readFileSync(join(session.folder, "log.txt"), "utf8"), "kept");
  assert.doesNotMatch(session.output, /diverges/);
});

test("a player's recording of a crash can be gone through backwards", async () => {
  const folder = folderWith(LUCK.replace("gold = nil", "print(gold) gold = nil"));
  const played = spawnSync(HOST, ["--record=crash.rec", "--headless", "--frames=2100", "--seed=5"], { cwd: folder });
  const session = await Session.launch(folder, [], { recording: join(folder, "crash.rec") });
  assert.equal(await session.stopped(), "crash");
  await session.go("continue");
  assert.equal(session.stop.description, "The recording ends here");
  await session.setBreakpoints(["rob"]);
  assert.equal(await session.go("reverseContinue"), "rob");
  assert.equal(await session.evaluate("gold"), `${played.stdout}`.trim());
});

test("a step back over a long wait finds the line before it", async () => {
  const session = await Session.launch(`MOAICoroutine.new():run(function()
      MOAICoroutine.blockOnAction(MOAITransform.new():moveLoc(1, 1, 1, 30)) -- wait
      error "late" -- late
    end)`, [], FAST);
  await session.stopped();
  assert.equal(await session.go("stepBack", "stepBack"), "late wait");
});

test("a change to the past or the present is named, and so is a divergence", async () => {
  const source = COUNTER.replace("tick() -- call", "if tick() > 500 then math.random() end -- call");
  const session = await Session.launch(source, [{ at: "counted", condition: "steps == 5 or steps == 505" }]);
  await session.stopped();
  await session.go("stepBack");
  await session.evaluate("steps");
  await session.evaluate("steps = 100");
  assert.match(session.output, /^This has changed the past[^\n]*\n$/);
  await session.go("continue");
  assert.equal(await session.evaluate("steps"), "5");
  await assert.rejects(session.evaluate("steps = 500 error 'late'"));
  await session.go("continue", "stepBack");
  await session.expect(/in step \d+, the past lacks that change[^]*the replay diverges at step \d+: it has drawn/);
});

test("looking at objects and calling functions does not make a replay diverge", async () => {
  const session = await Session.launch(`local props = {}
    MOAICoroutine.new():run(function()
      for step = 1, 40 do
        local prop = MOAIProp.new()
        prop.step, props[prop], props[{}] = step, true, true
        for key in pairs(props) do io.write(key.step or "") end -- list
        coroutine.yield()
      end
      error "the end" -- end
    end)`, [{ at: "list", hitCondition: "20" }]);
  await session.stopped();
  await session.ask("threads");
  await session.variables("Upvalues", "props");
  await session.variables("Locals", "prop", "(attributes)");
  await session.evaluate("print(os.time(), os.clock())", { context: "watch" });
  assert.equal(await session.go("continue", "stepBack"), "end end");
  assert.doesNotMatch(session.output, /diverges/);
});

test("a failed case of a test stops, and can be gone through backwards", async () => {
  const cases = `local test = require "moai.test"
    test.case("passes", function()
      print "first" -- first
    end)
    test.case("fails", function()
      local game = test.launch() -- launch
      test.step(3) -- step
      test.equal(game:run(function() return steps end), 0) -- check
    end)`;
  const files = { "main.lua": COUNTER, "tests/a.lua": cases };
  const session = await Session.launch(files, ["first"], { test: true, args: [], file: "tests/a.lua" });
  assert.equal(await session.stopped(), "first");
  assert.equal(await session.go("continue"), "check");
  assert.match(session.stop.text, /expected 0/);
  await session.setBreakpoints(["count"]);
  assert.equal(await session.go("reverseContinue"), "count");
  assert.equal(await session.evaluate("steps"), "3");
  await session.go("continue");
  await session.ask("continue");
  assert.equal(await session.ended(), 1);
  assert.match(session.output, /1 passed, 1 failed/);
});

test("a function that begins with a loop is stepped through both ways", async () => {
  const session = await Session.launch(`local function drain(n)
      while n > 0 do -- test
        n = n - 1 -- body
      end
      return n -- result
    end
    drain(2) -- call`, [{ at: "body", hitCondition: "1" }]);
  await session.stopped();
  assert.equal(await session.go("next", "next", "next", "next"), "test body test result");
  assert.equal(await session.go(...Array(6).fill("stepBack")), "test body test body test call");
});

test("the lines after an error can be gone back through, though no breakpoint was set", async () => {
  const session = await Session.launch(`MOAICoroutine.new():run(function() error "first" end)
    MOAICoroutine.new():run(function()
      local a = 1 -- one
      local b = 2 -- two
      print(a + b) -- three
    end)`);
  await session.stopped();
  assert.equal(await session.go("next", "next", "next", "stepBack", "stepBack"), "one two three two one");
});

test("the past has the scripts that ran, whatever has been saved since", async () => {
  for (const args of [["--headless"], ["--headless", "--watch"]]) {
    const session = await Session.launch(COUNTER, [{ at: "counted", condition: "steps == 9" }], { args });
    await session.stopped();
    writeFileSync(join(session.folder, "main.lua"), "half typed (");
    await session.go("stepBack");
    assert.deepEqual([session.frames[0].line, await session.evaluate("steps"), session.output], [3, "8", ""]);
  }
});
