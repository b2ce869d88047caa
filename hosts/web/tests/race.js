// For scripts/race-web. A frame's time is the processor time of the page's script, which has the game's step and all
// its calls to WebGL. Chromium skips the drawing itself. Runs are interleaved, and the best of each counts.

import { execFileSync } from "node:child_process";
import { appendFileSync, cpSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { installHost, launch, ROOT, serve, TARGET } from "./support/browser.js";

const BENCH = join(ROOT, "tests/bench");
const LOVE_JS = join(TARGET, "toolchains/love.js/node_modules/love.js/index.js");
const [RUNS, LONGEST_RUN_MILLISECONDS] = [Number(process.env.RUNS ?? 3), 60_000];
/** A scene runs for 150 frames. love.js takes a few frames to load. */
const [FIRST_FRAME, MEASURED_FRAMES] = [48, 100];

const scratch = mkdtempSync(join(tmpdir(), "moai-race-"));
const host = installHost(scratch);

function packageOurs(name) {
  const game = join(scratch, name);
  for (const path of ["pairs", "scene.lua", "sprites.lua", "dot.png"]) {
    cpSync(join(BENCH, path), join(game, path), { recursive: true });
  }
  const folder = name === "sprites" ? "." : "pairs";
  writeFileSync(join(game, "main.lua"), `MOAIFileSystem.setWorkingDirectory "${folder}" dofile "${name}.lua"`);
  execFileSync(host, ["package", game, "--target", "web"]);
  return join(game, "dist", `${name}-web`);
}

/** love.js reads only its own file system. It is kept from sleeping for a millisecond in each frame. */
function packageLove(name) {
  const [game, out] = [join(scratch, `${name}-love`), join(scratch, `${name}-love-web`)];
  mkdirSync(game);
  for (const path of name === "sprites" ? ["love-sprites"] : ["pairs", "pairs/love"]) {
    cpSync(join(BENCH, path), game, { recursive: true });
  }
  // It crashes without its audio module.
  writeFileSync(join(game, "conf.lua"), "function love.conf(t) t.window.width, t.window.height = 1280, 720 end");
  appendFileSync(join(game, "main.lua"), `
    function love.timer.sleep() end
    function dofile(name) return love.filesystem.load(name)() end
    if scene then
      local load = love.load
      scene.file = love.filesystem.newFileData
      function love.load() load { "${name}.love.lua" } end
    end`);
  execFileSync("node", [LOVE_JS, "--compatibility", "--title", name, "--memory", "536870912", game, out]);
  return out;
}

/**
 * Runs in the page. It holds the frames at which the time is read. Our clock is made to advance by one step for each
 * frame, or a slow frame would have several steps.
 */
function countFrames({ hasFixedStep, heldFrames }) {
  const request = requestAnimationFrame.bind(window);
  let frames = 0;
  if (hasFixedStep) performance.now = () => 1000 + (frames * 1000) / 60;
  window.requestAnimationFrame = async (callback) => {
    if (heldFrames.includes(++frames)) await window.readTime();
    request(callback);
  };
}

async function measure(browser, folder, hasFixedStep) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
  const [session, seconds] = [await page.context().newCDPSession(page), []];
  await session.send("Performance.enable", { timeDomain: "threadTicks" });
  await page.exposeFunction("readTime", async () => {
    const { metrics } = await session.send("Performance.getMetrics");
    seconds.push(metrics.find(({ name }) => name === "ScriptDuration").value);
  });
  await page.addInitScript(countFrames, { hasFixedStep, heldFrames: [FIRST_FRAME, FIRST_FRAME + MEASURED_FRAMES] });
  const predicate = (message) => /check=|stack traceback|exception thrown/.test(message.text());
  const ending = page.waitForEvent("console", { predicate, timeout: LONGEST_RUN_MILLISECONDS });
  await page.goto(`${await serve((path) => join(folder, path))}/`);
  const line = await ending.then((message) => message.text(), () => "it takes too long");
  await page.close();
  const check = line.match(/check=(\S+)/)?.[1];
  if (!check) return { milliseconds: NaN, check: `(${line.split("\n")[0]})` };
  return { milliseconds: ((seconds[1] - seconds[0]) * 1000) / MEASURED_FRAMES, check };
}

const pairs = readdirSync(join(BENCH, "pairs")).flatMap((file) => file.match(/^(\w+)\.love\.lua$/)?.[1] ?? []);
const names = process.argv.length > 2 ? process.argv.slice(2) : ["sprites", ...pairs];
const browser = await launch("--disable-gl-drawing-for-tests");
const ratios = [];
for (const name of names) {
  const [folders, best] = [[packageOurs(name), packageLove(name)], []];
  for (let run = 0; run < RUNS; run++) {
    for (const side of [0, 1]) {
      const result = await measure(browser, folders[side], side === 0);
      if (!(best[side]?.milliseconds <= result.milliseconds)) best[side] = result;
    }
  }
  const [ours, love] = best.map(({ milliseconds }) => milliseconds.toFixed(2).padStart(7));
  const ratio = best[0].milliseconds / best[1].milliseconds;
  if (ratio) ratios.push(ratio);
  const checks = best.map(({ check }) => check).join(" ");
  console.log(`${name.padEnd(10)} ours ${ours} ms  love.js ${love} ms  ratio ${ratio.toFixed(2)}  check ${checks}`);
}
const mean = ratios.reduce((product, ratio) => product * ratio, 1) ** (1 / ratios.length);
console.log(`geometric mean of ${ratios.length}: ${mean.toFixed(2)}`);
await browser.close();
rmSync(scratch, { recursive: true });
