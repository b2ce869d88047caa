/** Calls `listener` during each event in which a browser allows sound, fullscreen or a phone's keyboard to begin. */
export function onGesture(listener) {
  for (const type of ["keydown", "mousedown", "pointerup", "touchend"]) addEventListener(type, listener, true);
}

/** A game in a frame must not take the keyboard from the page around it, until the player has clicked in the frame. */
export function focus(element) {
  if (window === top || document.hasFocus()) element.focus({ preventScroll: true });
}
