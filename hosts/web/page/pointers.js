// The mouse and the touch screen.

/** The runtime's name for each bit of an event's `buttons`. */
const BUTTONS = { 1: "Left", 2: "Right", 4: "Middle" };
const PHASES = { pointerdown: "Down", pointermove: "Move", pointerup: "Up", pointercancel: "Cancel" };
/** What browsers report for one notch of a mouse's wheel. */
const [PIXELS_PER_NOTCH, LINES_PER_NOTCH] = [100, 3];

export function listenToPointers(canvas, send) {
  let heldButtons = 0;

  /** A drag that leaves the canvas, or its frame, must still end. */
  function capture(pointer) {
    try {
      canvas.element.setPointerCapture(pointer);
    } catch {
      // The pointer is locked, or is about to be, and so cannot leave.
    }
  }

  function handle(event) {
    const pixel = canvas.pixelOf(event);
    if (event.type === "pointerdown") capture(event.pointerId);
    if (event.pointerType === "touch") {
      return send({ touch: { finger: event.pointerId >>> 0, phase: PHASES[event.type], ...pixel } });
    }
    if (event.type !== "pointercancel") send({ pointer: pixel });
    // Only the first of several buttons has an event of its own.
    for (const [bit, button] of Object.entries(BUTTONS)) {
      if ((event.buttons ^ heldButtons) & bit) send({ button: { button, down: Boolean(event.buttons & bit) } });
    }
    heldButtons = event.buttons;
  }

  function scroll(event) {
    event.preventDefault();
    const perNotch = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? PIXELS_PER_NOTCH : LINES_PER_NOTCH;
    send({ wheel: { notches: -event.deltaY / perNotch } });
  }

  for (const type of Object.keys(PHASES)) canvas.element.addEventListener(type, handle);
  canvas.element.addEventListener("wheel", scroll, { passive: false });
  canvas.element.addEventListener("contextmenu", (event) => event.preventDefault());
}
