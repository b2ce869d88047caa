import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { get } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { folderWith, packageGame, publish, run, start, visit } from "./support/rig.js";

const GAME = { "main.lua": `MOAISim.openWindow("", 64, 64) print "running"` };

async function messageFor(change, options) {
  const { page, log } = await visit(await publish(packageGame(folderWith(GAME)), change), options);
  await page.getByRole("button", { name: "Reload" }).waitFor();
  assert(!log.lines.includes("running"));
  return page.locator("#status").textContent();
}

const changing = (ending, change) => (path, bytes) => (path.endsWith(ending) ? change(bytes) : bytes);

test("a browser with no WebGL 2 is told so", async () => {
  const before = () => (HTMLCanvasElement.prototype.getContext = () => null);
  assert.match(await messageFor(undefined, { before }), /needs WebGL 2/);
});

test("a failed download names the file and the cause", async () => {
  assert.match(await messageFor(changing(".pak", () => null)), /game-\w+.pak: the server answers with the status 404/);
  assert.match(await messageFor(changing(".wasm", (bytes) => bytes.subarray(0, 999))), /wasm: the file is cut short/);
  const { page } = await visit(await publish(packageGame(folderWith(GAME)), changing("/saves.js", () => null)));
  await page.getByText("could not be downloaded").waitFor();
});

test("a damaged pak, and one that another key has signed, are refused", async () => {
  const damage = (bytes) => bytes.with(-30, ~bytes.at(-30));
  assert.match(await messageFor(changing(".pak", damage)), /data cannot be used, because .*(altered|damaged)/);
  const folder = join(packageGame(folderWith(GAME)), "moai");
  const other = readFileSync(join(folder, readdirSync(folder).find((name) => name.endsWith(".pak"))));
  assert.match(await messageFor(changing(".pak", () => other)), /data cannot be used, because .*key/);
});

test("a page that is opened from a folder says that it needs a server", async () => {
  const { page } = await visit(pathToFileURL(join(packageGame(folderWith(GAME)), "index.html")).href);
  await page.getByText("Put the folder on a web server").waitFor();
});

test("a game's name stays text in its page", async () => {
  const name = `</title><script>alert(1)</script> "&amp; {{settings}} é`;
  const folder = folderWith({ ...GAME, "moai.toml": `[game]\nname = '${name}'` });
  const { page, log } = await visit(await publish(packageGame(folder)));
  await log.expect("running");
  assert.deepEqual([await page.title(), await page.locator("h1").textContent()], [name, name]);
  assert.equal(await page.locator("script").count(), 2);
});

test("the zip file has index.html at its top, and a second package leaves nothing of the first", () => {
  const folder = folderWith(GAME);
  packageGame(folder);
  writeFileSync(join(folder, "main.lua"), "print 'second'");
  const dist = packageGame(folder, "--zip");
  const names = ["LICENSE-moai-host.txt", "THIRD_PARTY_NOTICES.md", "index.html", "moai"];
  assert.deepEqual(readdirSync(join(dist, "game-web")), names);
  assert.equal(readdirSync(join(dist, "game-web/moai")).length, 2);
  const zipped = execFileSync("unzip", ["-Z1", join(dist, "game-web.zip")], { encoding: "utf8" }).split("\n");
  assert(zipped.includes("index.html") && zipped.some((name) => name.endsWith("/moai-web.wasm")));
  assert.match(readFileSync(join(dist, "game-web", names[1]), "utf8"), /LuaJIT[^]*Emscripten|Emscripten[^]*LuaJIT/);
});

test("what a browser cannot do is reported with its file and line", () => {
  const files = { "main.lua": "-- io.popen, 1LL\r\ns = 'os.execute 2i'\r\nos.execute 'ls'", "a/b.lua": "\nx = 5ULL" };
  const { status, stderr } = run("package", folderWith(files), "--target", "web");
  assert.equal(status, 1);
  assert.deepEqual(stderr.match(/\S+\.lua:\d+: \S+/g), ["main.lua:3: os.execute", "a/b.lua:2: '5ULL'"]);
  assert.match(run("package", folderWith(GAME), "--target", "web", "--server").stderr, /cannot be a server/);
  assert.match(run("package", folderWith(GAME), "--connect", "localhost").stderr, /need --target web/);
});

test("--web serves the game to this machine alone, and reloads it when a file is saved", async () => {
  const script = (word) => `MOAISim.openWindow("", 64, 64) print("${word}", arg[1])`;
  const folder = folderWith({ "demo.lua": script("first"), "server/secret.lua": "" });
  const server = start("--web", "--web-port=0", join(folder, "demo.lua"), "--", "</script>");
  const [url] = (await server.expect(/serving/)).match(/http\S+/);
  const { page, log } = await visit(url);
  await log.expect("first\t</script>");
  writeFileSync(join(folder, "moai.toml"), "[game]\nnmae = 'x'");
  await page.getByText(/moai.toml:2: unknown key/).waitFor();
  writeFileSync(join(folder, "demo.lua"), script("second"));
  writeFileSync(join(folder, "moai.toml"), "");
  await log.expect("second\t</script>");

  const statusOf = (path, headers) =>
    new Promise((resolve) => get(url + path, { headers }, (response) => resolve(response.resume().statusCode)));
  assert.deepEqual([await statusOf("", { Host: "example.com" }), await statusOf("server/secret.lua")], [403, 404]);
  assert.deepEqual(readdirSync(folder), ["demo.lua", "moai.toml", "server"]);
});
