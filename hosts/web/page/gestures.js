/** Calls `listener` during each event in which a browser allows sound, fullscreen or a phone's keyboard to begin. */
export function onGesture(listener) {
  for (const type of ["keydown", "mousedown", "pointerup", "touchend"]) addEventListener(type, listener, true);
}
