// The canvas, which fills the page and follows what the scripts ask of their window.

import { onGesture } from "./gestures.js";

/** A mode that a browser enters only just after a gesture, so that a request may have to wait for the next one. */
class GestureMode {
  #isWanted = false;
  #awaitsGesture = false;
  #enter;
  #leave;

  /** `enter` may return a promise. With `returns`, a mode that the player has left is entered again by a click. */
  constructor({ enter, leave, returns = () => false }) {
    [this.#enter, this.#leave] = [enter, leave];
    onGesture((event) => this.#isWanted && (this.#awaitsGesture || returns(event)) && this.#request());
  }

  set(isWanted) {
    if (isWanted === this.#isWanted) return;
    [this.#isWanted, this.#awaitsGesture] = [isWanted, false];
    if (isWanted) this.#request();
    else this.#leave();
  }

  #request() {
    // A request that is bound to fail would take with it one from a click just after.
    this.#awaitsGesture = navigator.userActivation?.hasBeenActive === false;
    if (this.#awaitsGesture) return;
    this.#enter()?.catch(() => (this.#awaitsGesture = true));
  }
}

/** Returns the address of a picture with these RGBA pixels. */
function pictureUrl(width, pixels) {
  const picture = new ImageData(new Uint8ClampedArray(pixels), width);
  const canvas = Object.assign(document.createElement("canvas"), { width, height: picture.height });
  canvas.getContext("2d").putImageData(picture, 0, 0);
  return canvas.toDataURL();
}

export class Canvas {
  element = document.getElementById("canvas");
  #gameName = document.title;
  #runtime;
  #send;
  #cursorName = "auto";
  #cursorPicture = "auto";
  #fullscreen = new GestureMode({
    enter: () => document.documentElement.requestFullscreen?.(),
    leave: () => document.fullscreenElement && document.exitFullscreen(),
  });
  #pointerLock = new GestureMode({
    enter: () => this.element.requestPointerLock?.(),
    leave: () => document.exitPointerLock?.(),
    returns: ({ type }) => type === "mousedown" && !this.isPointerLocked,
  });

  constructor(runtime, send) {
    [this.#runtime, this.#send] = [runtime, send];
  }

  get isPointerLocked() {
    return document.pointerLockElement === this.element;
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
    for (const type of ["fullscreenchange", "pointerlockchange"]) document.addEventListener(type, () => this.#fit());
    this.element.addEventListener("mousemove", ({ movementX: x, movementY: y }) => {
      if (this.isPointerLocked) this.#send({ pointerMotion: { x, y } });
    });
    this.#watchPixelRatio();
  }

  /** Returns the pixel of the canvas at which an event has happened. */
  pixelOf({ clientX, clientY }) {
    return { x: clientX * devicePixelRatio, y: clientY * devicePixelRatio };
  }

  apply({ title, cursor = "auto", fullscreen = false, locksPointer = false }) {
    document.title = title || this.#gameName;
    this.#cursorName = cursor;
    this.element.style.cursor = cursor ?? this.#cursorPicture;
    this.#fullscreen.set(fullscreen);
    this.#pointerLock.set(locksPointer);
  }

  setCursorPicture({ width, hotspot: [x, y] }, pixels) {
    this.#cursorPicture = `url(${pictureUrl(width, pixels)}) ${x} ${y}, auto`;
    this.element.style.cursor = this.#cursorName ?? this.#cursorPicture;
  }

  setIcon({ width }, pixels) {
    document.querySelector("link[rel=icon]").href = pictureUrl(width, pixels);
  }

  #fit() {
    const { element } = this;
    const toPixels = (side) => Math.max(1, Math.round(side * devicePixelRatio));
    const [width, height] = [element.clientWidth, element.clientHeight].map(toPixels);
    // Setting the size clears the canvas, even if the size is the same.
    if (element.width !== width || element.height !== height) Object.assign(element, { width, height });
    const [scale, isFullscreen, { isPointerLocked }] = [devicePixelRatio, Boolean(document.fullscreenElement), this];
    const displays = [{ name: "", width: toPixels(screen.width), height: toPixels(screen.height), scale }];
    this.#send({ window: { width, height, scale, isFullscreen, isPointerLocked, displays, display: 0 } });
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
