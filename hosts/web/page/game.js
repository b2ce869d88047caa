// Connects the runtime to the page's devices, and runs its frames.

import { Canvas } from "./canvas.js";
import { copy, listenToDesktop, openUrl } from "./desktop.js";
import { Fetches } from "./fetches.js";
import { focus } from "./gestures.js";
import { Keyboard } from "./keyboard.js";
import { Connection } from "./connection.js";
import { PlayerError, showEnd, showFailure, showGame } from "./messages.js";
import { Pads } from "./pads.js";
import { listenToPointers } from "./pointers.js";
import { explain } from "./runtime.js";
import { Speaker } from "./speaker.js";

/** A hidden page gets no animation frames. Browsers slow its timers too, but not the arrival of its datagrams. */
const HIDDEN_FRAME_MILLISECONDS = 50;

export function play(runtime, saves, settings, pak) {
  let [isRunning, requests] = [true, {}];
  const connections = new Map();

  function stop() {
    isRunning = false;
    canvas.apply({});
    keyboard.placeCaret(null);
    speaker.setAudible(false);
  }

  function send(message, payload) {
    if (!isRunning) return;
    try {
      runtime.send(message, payload);
    } catch (error) {
      // The runtime has run out of memory or of stack. What it has saved is intact.
      stop();
      showFailure(explain(error));
    }
  }

  function runFrame() {
    if (document.hidden && !requests.isNetworked) return;
    if (requests.pads) pads.poll();
    send({ frame: { isVisible: !document.hidden } });
    if (requests.sound && isRunning) speaker.fill();
    saves.commit();
  }

  const sendDevice = (event) => send({ device: event });
  const canvas = new Canvas(runtime, send);
  const keyboard = new Keyboard(canvas, sendDevice);
  const [pads, speaker, fetches] = [new Pads(send), new Speaker(send), new Fetches(send)];
  listenToPointers(canvas, sendDevice);
  listenToDesktop(send, () => requests.acceptsFiles);

  const notices = {
    requests(notice) {
      requests = notice;
      canvas.apply(requests);
      // Moving the focus sends events, which the runtime cannot take during a notice.
      queueMicrotask(() => keyboard.placeCaret(requests.caret));
    },
    sound: (_, samples) => speaker.queue(samples),
    icon: (notice, pixels) => canvas.setIcon(notice, pixels),
    cursorPicture: (notice, pixels) => canvas.setCursorPicture(notice, pixels),
    copy,
    open: openUrl,
    rumble: (notice) => pads.rumble(notice),
    connect({ connection, host, port }) {
      const receive = (datagram) => {
        send({ datagram: { connection } }, datagram);
        if (document.hidden) runFrame();
      };
      connections.set(connection, new Connection(host, port, receive));
    },
    datagram: ({ connection }, datagram) => connections.get(connection).send(datagram.slice()),
    disconnect({ connection }) {
      connections.get(connection).close();
      connections.delete(connection);
    },
    fetch: (notice, body) => fetches.begin(notice, body.slice()),
    cancelFetch: (notice) => fetches.cancel(notice),
    ended({ status, hadWindow }) {
      stop();
      const normalEnd = hadWindow ? "The game has ended." : "The game has ended without calling MOAISim.openWindow.";
      showEnd(status === 0 ? normalEnd : "The game has ended with an error.", "Play again");
    },
    failed({ text }) {
      stop();
      showFailure(new PlayerError(text));
    },
  };
  runtime.onNotice = (notice, payload) => notices[notice.kind](notice, payload);

  document.addEventListener("visibilitychange", () => {
    speaker.setAudible(isRunning && !document.hidden);
    if (document.hidden) {
      send("hide");
      return saves.commit(true);
    }
    if (!requests.isNetworked) send("resume");
    sendDevice({ focus: true });
  });
  // The game's last listener and its finalizers may save, as when a window closes.
  addEventListener("pagehide", () => {
    send("finish");
    saves.commit(true);
  });
  addEventListener("pageshow", (event) => event.persisted && location.reload());

  send({ start: { ...settings, locales: navigator.languages } }, pak);
  saves.commit();
  if (!isRunning) return;
  canvas.attach();
  showGame();
  focus(canvas.element);
  sendDevice({ focus: true });
  setInterval(() => document.hidden && runFrame(), HIDDEN_FRAME_MILLISECONDS);
  requestAnimationFrame(function animate() {
    runFrame();
    if (isRunning) requestAnimationFrame(animate);
  });
}
