// The compiled runtime. ../src/messages.rs lists what it is told, and what it tells.

import { PlayerError } from "./messages.js";
import createModule from "./moai-web.js";

const NO_PAYLOAD = new Uint8Array();
const encoder = new TextEncoder();

/** The game draws on a texture of its own, which is copied to the canvas, so the canvas needs only colour. */
export function createContext(canvas) {
  const context = canvas.getContext("webgl2", { alpha: false, antialias: false, depth: false, stencil: false });
  if (context) return context;
  throw new PlayerError(
    "This game needs WebGL 2, which this browser lacks or has turned off.\n" +
      "Update the browser, or turn on hardware acceleration in its settings.",
  );
}

export class Runtime {
  /** Is called with each notice and its payload. The payload lasts only for the call, and no message may be sent. */
  onNotice = () => {};
  #module;

  /** `options` are further settings for Emscripten, such as where printed lines go. */
  static async create(program, context, options = {}) {
    const runtime = new Runtime(context);
    const compiled = await WebAssembly.compile(program).catch((cause) => {
      throw new PlayerError(`The game's program is damaged, or this browser is too old for it.\n${cause.message}`);
    });
    runtime.#module = await new Promise((resolve, reject) => {
      const instantiateWasm = (imports, accept) => void WebAssembly.instantiate(compiled, imports).then(accept, reject);
      const onNotice = (notice, payload) => runtime.onNotice(notice, payload);
      createModule({ instantiateWasm, onNotice, stdin: () => null, printErr, ...options }).then(resolve, reject);
    });
    return runtime;
  }

  constructor(context) {
    this.context = context;
  }

  /** Emscripten's file system. */
  get files() {
    return this.#module.FS;
  }

  /** Writes out what Lua's open files have buffered. */
  flushFiles() {
    this.#module._fflush(0);
  }

  /** Gives the runtime the WebGL context, when that is new or has been restored. */
  attachContext() {
    const { GL } = this.#module;
    GL.makeContextCurrent(GL.registerContext(this.context, { majorVersion: 2, enableExtensionsByDefault: true }));
    this.send("contextRestored");
  }

  send(message, payload = NO_PAYLOAD) {
    const json = encoder.encode(JSON.stringify(message, (_, value) => value?.toWellFormed?.() ?? value));
    const inbox = this.#module._moai_inbox(payload.length + json.length);
    this.#module.HEAPU8.set(payload, inbox);
    this.#module.HEAPU8.set(json, inbox + payload.length);
    this.#module._moai_handle_message(payload.length);
  }
}

/** Returns what to tell the player of an error that `send` has thrown. */
export const explain = (error) => (isOutOfMemory ? new PlayerError("The game has run out of memory.") : error);

let [logLevel, isOutOfMemory] = ["error", false];

/** The further lines of an error or a warning get the level of its first. */
function printErr(line) {
  // Rust prints this before it aborts.
  isOutOfMemory ||= line.startsWith("memory allocation of");
  if (isOutOfMemory) return;
  if (!/^(\s|stack traceback)/.test(line)) logLevel = { error: "error", warning: "warn" }[line.split(":")[0]] ?? "info";
  console[logLevel](line);
}
