// The canvas, which fills the page and follows what the scripts ask of their window.

import { onGesture } from "./gestures.js";

export class Canvas {
  element = document.getElementById("canvas");
  #gameName = document.title;
  #runtime;
  #send;
  #wantsFullscreen = false;
  /** A browser goes to fullscreen only just after a gesture, so a request may have to wait for the next one. */
  #awaitsGesture = false;

  constructor(runtime, send) {
    [this.#runtime, this.#send] = [runtime, send];
    onGesture(() => this.#awaitsGesture && this.#enterFullscreen());
  }

  /** Call it once the game has loaded. */
  attach() {
    // Without `preventDefault`, the browser would never give the context back.
    this.element.addEventListener("webglcontextlost", (event) => {
      event.preventDefault();
      this.#send("contextLost");
    });
    const attachContext = () => this.#runtime.context.isContextLost() || this.#runtime.attachContext();
    this.element.addEventListener("webglcontextrestored", attachContext);
    attachContext();
    this.#fit();
    addEventListener("resize", () => this.#fit());
    this.#watchPixelRatio();
  }

  /** Returns the pixel of the canvas at which an event has happened. */
  pixelOf({ clientX, clientY }) {
    return { x: clientX * devicePixelRatio, y: clientY * devicePixelRatio };
  }

  apply({ title, hidesCursor, fullscreen = false }) {
    document.title = title || this.#gameName;
    this.element.style.cursor = hidesCursor ? "none" : "";
    if (fullscreen === this.#wantsFullscreen) return;
    [this.#wantsFullscreen, this.#awaitsGesture] = [fullscreen, false];
    if (fullscreen) this.#enterFullscreen();
    else if (document.fullscreenElement) document.exitFullscreen();
  }

  #enterFullscreen() {
    this.#awaitsGesture = false;
    const request = document.documentElement.requestFullscreen?.();
    request?.catch(() => (this.#awaitsGesture = this.#wantsFullscreen));
  }

  #fit() {
    const { element } = this;
    const [width, height] = [element.clientWidth, element.clientHeight].map((side) =>
      Math.max(1, Math.round(side * devicePixelRatio)),
    );
    // Setting the size clears the canvas, even if the size is the same.
    if (element.width !== width || element.height !== height) Object.assign(element, { width, height });
    this.#send({ resize: { width, height, scale: devicePixelRatio } });
  }

  /** The ratio changes with no `resize` event when the window moves to another display. */
  #watchPixelRatio() {
    const refit = () => {
      this.#fit();
      this.#watchPixelRatio();
    };
    matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener("change", refit, { once: true });
  }
}
