// Loads the game that index.html describes, and plays it.

import { download } from "./download.js";
import { play } from "./game.js";
import { PlayerError, showFailure, showProgress } from "./messages.js";
import { createContext, Runtime } from "./runtime.js";
import { Saves } from "./saves.js";

/** Where the files that the game writes are, in Emscripten's file system. */
const PLAYER_FOLDER = "/player";

async function main() {
  const { id, runtimeSize, pak, watchUrl, problem, game } = JSON.parse(document.getElementById("settings").textContent);
  if (watchUrl) import("./watch.js").then(({ reloadOnChange }) => reloadOnChange(watchUrl));
  if (problem) throw new PlayerError(problem);
  if (!window.WebAssembly?.Exception) throw new PlayerError("This browser is too old for the game. Update it.");
  const context = createContext(document.getElementById("canvas"));

  const files = [{ url: new URL("moai-web.wasm", import.meta.url), size: runtimeSize }, pak];
  const [program, data] = download(files, showProgress);
  const [runtime, bytes] = await Promise.all([program.then((bytes) => Runtime.create(bytes, context)), data]);
  const saves = await Saves.open(id, runtime, PLAYER_FOLDER);
  const source = { pak: { key: pak.key, script: pak.script, folder: PLAYER_FOLDER } };
  play(runtime, saves, { ...game, source }, bytes);
}

main().catch(showFailure);
