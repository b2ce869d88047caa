// The measurements of scripts/race-debugger.

import { spawnSync } from "node:child_process";
import { appendFileSync, cpSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { HOST, ROOT, Session, folderWith, start } from "./rig.js";

const [MINUTE, TRIES] = [3600, 5];

/** Copies an example, and adds some code to its main.lua, with a line that never runs. */
function exampleWith(name, code) {
  const folder = folderWith({});
  cpSync(join(ROOT, "examples", name), folder, { recursive: true, filter: (path) => !/Saved|dist/.test(path) });
  appendFileSync(join(folder, "main.lua"), `\nfunction unused()\n  return 1 -- never\nend\n${code}\n`);
  return folder;
}

const after = (steps, code) => `MOAICoroutine.new():run(function()
  local began = os.clock()
  for _ = 1, ${steps} do coroutine.yield() end
  local milliseconds = (os.clock() - began) * 1000 / ${steps}
  ${code} -- late
end)`;

async function best(measure) {
  const times = [];
  while (times.length < TRIES) times.push(await measure());
  return Math.min(...times);
}

test("a minute into Breaker", async () => {
  const folder = exampleWith("breaker", after(MINUTE, "print 'a minute'"));
  const game = start(HOST, ["--headless", "--watch", folder]);
  const session = await Session.launch(folder, ["late"]);
  await new Promise((resolve) => setTimeout(resolve, MINUTE / 60 * 1000));
  await Promise.all([game.expect(/a minute/), session.stopped()]);
  const back = await best(async () => {
    const began = performance.now();
    await session.go("stepBack");
    const took = performance.now() - began;
    await session.go("continue");
    return took;
  });
  await session.ask("disconnect");
  appendFileSync(join(folder, "main.lua"), "print 'restarted'\n");
  const [, steps, seconds] = await game.expect(/caught up (\d+) steps in ([\d.]+) s/);
  const catchUp = (seconds * 1000 * MINUTE) / steps;
  console.log(`a step back ${back.toFixed(0)} ms, catching up ${catchUp.toFixed(0)} ms:`, back / catchUp);
});

test("milliseconds a step: with no debugger, attached, and with a breakpoint that is not hit", async () => {
  const args = ["--headless", "--frames=700"];
  // These two open the network by themselves.
  for (const name of readdirSync(join(ROOT, "examples")).filter((name) => !/^\.|lobby|matchmaker/.test(name))) {
    const folder = exampleWith(name, after(600, "print('took', milliseconds)"));
    const parse = (text) => Number(text.match(/took\t(\S+)/)[1]);
    const debugged = (breakpoints) => async () => {
      const session = await Session.launch(folder, breakpoints, { args });
      await session.ended();
      return parse(session.output);
    };
    const plain = await best(() => parse(`${spawnSync(HOST, [...args, folder]).stdout}`));
    const times = [plain, await best(debugged([])), await best(debugged(["never"]))];
    console.log(name, ...times.map((time) => time.toFixed(3)));
  }
});
