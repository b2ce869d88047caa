// What the page tells the player. All of it is set as text, and never as markup.

import { focus } from "./gestures.js";

const element = (id) => document.getElementById(id);

/** An error whose message is written for the player. */
export class PlayerError extends Error {}

let hasFailed = false;

export function showProgress(share) {
  element("progress").value = share;
}

export function showGame() {
  element("cover").hidden = !hasFailed;
}

/** Covers the game with a text, and a button that reloads the page. */
export function showEnd(text, button) {
  if (hasFailed) return;
  element("status").textContent = text;
  element("progress").hidden = true;
  element("cover").hidden = false;
  Object.assign(element("again"), { hidden: false, textContent: button, onclick: () => location.reload() });
  // The focus moves later, because that sends events which the runtime cannot take during a notice.
  setTimeout(() => focus(element("again")));
}

/** Only the first failure is shown, because later ones follow from it. */
export function showFailure(error) {
  console.error(error instanceof PlayerError ? error.message : (error.stack ?? error));
  showEnd(error instanceof PlayerError ? error.message : `The game has stopped unexpectedly.\n${error}`, "Reload");
  hasFailed = true;
}

/** Shows a line over the game until the player clicks it. With no text, it removes the line. */
export function showBanner(text) {
  const banner = element("banner");
  if (banner.textContent === (text ?? "")) return;
  if (text) console.warn(text);
  Object.assign(banner, { textContent: text ?? "", hidden: !text, onclick: () => (banner.hidden = true) });
}
