// Breakpoints, steps and errors.

import assert from "node:assert/strict";
import { symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { COUNTER, Session, folderWith, sleep } from "./rig.js";

const CALLS = `local function inner(n)
  local doubled = 2 * n -- inner
  return doubled -- result
end
local function outer(n)
  local sum = inner(n) + inner(n) -- sum
  return inner(sum) -- tail
end
-- note
local first = outer(1) -- first
MOAIProp.new():setLoc(first, 0) -- second
print("done", first) -- last`;

test("steps go in, over and out", async () => {
  const session = await Session.launch(CALLS, ["first"], { args: [] });
  assert.equal(await session.stopped(), "first");
  assert.equal(await session.go("stepIn", "stepIn", "next", "next", "next"), "sum inner result tail second");
  assert.equal(await session.go("stepIn"), "last");
  await session.ask("continue");
  assert.equal(await session.ended(), 0);
  assert.equal(session.output, "done\t8\n");

  const again = await Session.launch(CALLS, [{ at: "inner", hitCondition: "1" }], { args: [] });
  assert.equal(await again.stopped(), "inner");
  assert.deepEqual(again.frames.map(({ name, line }) => `${name} ${line}`), ["inner 2", "outer 6", "top level 10"]);
  assert.equal(await again.go("stepOut", "stepOut"), "tail second");
});

test("a breakpoint moves to code, and a bad one says why", async () => {
  const session = await Session.open(folderWith({ "main.lua": CALLS, "bad.lua": "if" }));
  const wanted = ["note", { line: 99 }, { at: "sum", condition: "n ==" }, { at: "sum", hitCondition: "often" }];
  const reports = await session.setBreakpoints(wanted);
  reports.push(...(await session.setBreakpoints([{ line: 1 }], "bad.lua")));
  assert.deepEqual(reports.map(({ verified }) => verified), [true, false, false, false, false]);
  assert.equal(reports[0].line, 10);
  assert.match(reports.map(({ message }) => message).join(), /no code.*condition:1.*hit count.*bad.lua:1/);
});

test("a file with a byte order mark and CRLF, in a linked folder, has the same breakpoints", async () => {
  const link = join(folderWith({}), "lien é");
  symlinkSync(folderWith(`\ufeff${CALLS.replaceAll("\n", "\r\n")}`), link);
  const session = await Session.launch(link, ["sum"]);
  assert.equal(await session.stopped(), "sum");
});

test("conditions, hit counts and log messages", async () => {
  const breakpoints = [
    { at: "count", condition: "steps % 10 == 0", hitCondition: ">= 3" },
    { at: "counted", logMessage: "now {steps} and {{ steps }}", hitCondition: "% 8" },
  ];
  const session = await Session.launch(COUNTER, breakpoints);
  assert.equal(await session.stopped(), "count");
  assert.equal(await session.evaluate("steps"), "20");
  assert.equal(session.output, "now 8 and { 8 }\nnow 16 and { 16 }\n");
  await session.setBreakpoints([{ at: "count", condition: "steps.x" }]);
  await session.go("continue");
  assert.match(session.output, /condition has failed: .*index global 'steps'/);
});

test("a step over a yield stays in its coroutine, and each coroutine is a thread", async () => {
  const session = await Session.launch(`${COUNTER}
    local stopped = MOAICoroutine.new()
    stopped:run(function() while true do coroutine.yield() end end)
    local numbers = coroutine.wrap(function()
      for n = 1, 9 do
        coroutine.yield(n) -- give
      end
    end)
    MOAICoroutine.new():run(function()
      coroutine.yield()
      stopped:stop() -- stop
      numbers() -- take
      coroutine.yield() -- wait
      print(steps) -- woken
    end)`, ["stop"]);
  assert.equal(await session.stopped(), "stop");
  assert.equal(await session.go("next", "stepIn", "next"), "take 15 give");
  const { threads } = await session.ask("threads");
  assert.deepEqual(threads.map(({ name }) => name).sort(), ["main", "main.lua:14", "main.lua:19", "main.lua:6"]);
  const counter = threads.find(({ name }) => name === "main.lua:6");
  assert.equal((await session.ask("stackTrace", { threadId: counter.id })).stackFrames[0].line, 9);
  await session.setBreakpoints(["wait"]);
  await session.go("continue");
  const before = Number(await session.evaluate("steps"));
  assert.equal(await session.go("stepIn"), "woken");
  assert.equal(await session.evaluate("steps"), `${before + 1}`);
});

test("a breakpoint hits in a loop that has been compiled, and the compiler returns without it", async () => {
  const session = await Session.launch(`local function add(a, b)
      return a + b -- add
    end
    MOAICoroutine.new():run(function()
      for step = 1, math.huge do
        local sum = 0
        for n = 1, 1000 do sum = add(sum, n) end
        if step % 20 == 0 then print(jit.status() and "compiled" or "interpreted") end
        coroutine.yield()
      end
    end)`);
  await session.expect(/compiled/);
  await session.setBreakpoints([{ at: "add", condition: "b == 900" }]);
  assert.equal(await session.stopped(), "add");
  assert.equal(await session.evaluate("a"), "404550");
  await session.setBreakpoints([]);
  session.output = "";
  await session.ask("continue");
  await session.expect(/compiled/);
});

test("an uncaught error stops with its variables, in a coroutine or a listener", async () => {
  const session = await Session.launch(`MOAICoroutine.new():run(function()
      pcall(error, "caught")
      local enemy, target = { health = 3 }, nil
      enemy.health = target.health -- fault
    end)
    local timer = MOAITimer.new()
    timer:setSpan(0.1)
    timer:setListener(MOAITimer.EVENT_TIMER_END_SPAN, function()
      local reason = "no ammunition"
      error(reason) -- raise
    end)
    timer:start()`, [], { args: ["--headless", "--frames=20"] });
  assert.equal(await session.stopped(), "fault");
  assert.equal(session.stop.reason, "exception");
  assert.match((await session.ask("exceptionInfo")).description, /main.lua:4: attempt to index local 'target'/);
  assert.deepEqual(await session.variables("Locals"), { enemy: "{ health = 3 }", target: "nil" });
  assert.equal(await session.go("continue"), "raise");
  assert.equal(await session.evaluate("reason"), '"no ammunition"');
  await session.ask("continue");
  assert.equal(await session.ended(), 1);
});

test("errors can be left alone, and a stack overflow stops like any other", async () => {
  const source = "local function f(n)\n  return 1 + f(n + 1) -- deep\nend\nMOAICoroutine.new():run(f, 1)";
  const session = await Session.launch(source);
  assert.equal(await session.stopped(), "deep");
  const onMain = await Session.launch(source.replace("MOAICoroutine.new():run(f, 1)", "f(1)"));
  await onMain.stopped();
  assert.equal(await onMain.evaluate("n > 1000", { level: 1 }), "true");
  const other = await Session.open(session.folder);
  await other.ask("setExceptionBreakpoints", { filters: [] });
  await other.ask("launch", { program: other.folder, args: ["--headless", "--frames=2"] });
  await other.ask("configurationDone");
  assert.deepEqual([await other.ended(), other.stops], [1, []]);
});

test("pause stops a game that runs, one that is stuck, and one that runs no script", async () => {
  for (const [source, expected] of [[COUNTER, 7], ["while true do end -- stuck", "stuck"], ["", undefined]]) {
    const session = await Session.launch(source);
    await sleep(300);
    await session.ask("pause");
    assert.equal(await session.stopped(), expected);
    assert.equal(await session.evaluate("1 + 1"), "2");
    await session.ask("terminate");
    assert.equal(await session.ended(), 0);
  }
});

test("a breakpoint reaches a script that never returns", async () => {
  const session = await Session.launch("print 'begun' local n = 0\nwhile true do\n  n = n + 1 -- spin\nend");
  await session.expect(/begun/);
  await session.setBreakpoints(["spin"]);
  assert.equal(await session.stopped(), "spin");
  assert.equal(await session.go("stepBack"), "spin");
  assert.match(session.output, /interrupted within a step[^]*no earlier line/);
});

test("breakpoints survive a patch and a restart", async () => {
  const session = await Session.launch(COUNTER, [{ at: "counted", condition: "steps >= 5" }], {
    args: ["--headless", "--watch"],
  });
  assert.equal(await session.stopped(), "counted");
  assert.deepEqual([await session.variables("Locals"), await session.variables("Upvalues")], [{}, {}]);
  const edit = async (source, report, condition) => {
    await session.setBreakpoints([{ at: "counted", condition }]);
    writeFileSync(join(session.folder, "main.lua"), source);
    await session.ask("continue");
    await session.expect(report);
    assert.equal(await session.stopped(), "counted");
  };
  const patched = COUNTER.replace("steps + 1", "steps + 1; isPatched = true");
  await edit(patched, /patched main.lua/, "isPatched");
  assert.equal(await session.go("stepBack"), "count");
  assert.match(session.output, /replayed with the patched scripts/);
  await session.go("next");
  await edit(`${patched}\nprint "again" isRestarted = true`, /restarted.*caught up/, "isRestarted");
  assert(Number(await session.evaluate("steps")) > 5);
  assert.equal(await session.go("stepBack", "stepBack"), "count 2");
});
