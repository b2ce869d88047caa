// Keys, text and the focus. While the game asks for text, a hidden field has the focus, which brings up input methods
// and a phone's keyboard.

import { focus, onGesture } from "./gestures.js";

/** These stay the browser's: reload, fullscreen and the developer tools. */
const BROWSER_KEYS = ["F5", "F11", "F12"];
/** The `keyCode` of a key that an input method has taken. */
const TAKEN_BY_INPUT_METHOD = 229;
/** A phone's keyboard has no key events for these. */
const KEYS_OF_EDITS = { deleteContentBackward: "Backspace", insertLineBreak: "Enter" };
/** The field is never empty, or a phone's Backspace would have nothing to report. */
const FILLER = " ";

const isOneCharacter = (text) => [...text].length === 1;

export class Keyboard {
  #field = document.getElementById("typing");
  #canvas;
  #send;
  /** What each key has typed with no modifier. A browser does not say what a key with Shift would have typed. */
  #characters = new Map();

  constructor(canvas, send) {
    [this.#canvas, this.#send] = [canvas, send];
    const field = this.#field;
    for (const type of ["keydown", "keyup"]) addEventListener(type, (event) => this.#key(event));
    addEventListener("focus", () => send({ focus: true }));
    addEventListener("blur", () => send({ focus: false }));

    field.addEventListener("compositionupdate", ({ data }) => send({ composition: data }));
    field.addEventListener("compositionend", () => {
      send({ composition: "" });
      this.#takeText();
    });
    field.addEventListener("input", (event) => event.isComposing || this.#edit(event));
    // A click would take the focus from the field.
    canvas.element.addEventListener("mousedown", (event) => field.hidden || event.preventDefault());
    onGesture(() => field.hidden || field.focus());
  }

  /** `caret` is a pixel of the canvas, or null if the game wants no text. */
  placeCaret(caret) {
    const field = this.#field;
    if (caret) {
      const [left, top] = caret.map((pixels) => `${pixels / devicePixelRatio}px`);
      Object.assign(field.style, { left, top });
    }
    if (field.hidden === !caret) return;
    field.hidden = !caret;
    field.value = FILLER;
    focus(caret ? field : this.#canvas.element);
  }

  #key(event) {
    const [down, { code: place, key, repeat }] = [event.type === "keydown", event];
    if (!place || event.target.id === "again") return;
    if (down && (event.isComposing || event.keyCode === TAKEN_BY_INPUT_METHOD)) return;
    // Control with Alt is AltGr on Windows.
    const isShortcut = event.metaKey || (event.ctrlKey && !event.altKey);
    const isModified = event.shiftKey || event.altKey || event.getModifierState("AltGraph");
    const types = isOneCharacter(key);
    if (types && (!isModified || (/^[A-Z]$/.test(key) && !event.altKey))) {
      this.#characters.set(place, [...key.toLowerCase()][0]);
    }
    // The field reports what is typed into it.
    const goesToField = !this.#field.hidden && (types || key === "Dead");
    // A shortcut may have moved the caret, or selected the filler.
    if (down) this.#field.setSelectionRange(FILLER.length, FILLER.length);
    const text = types && !isShortcut && !goesToField ? key : null;
    this.#send({ key: { place, character: this.#characters.get(place) ?? null, text, down, repeat } });
    if (!isShortcut && !goesToField && !BROWSER_KEYS.includes(place)) event.preventDefault();
  }

  #edit({ inputType }) {
    const place = KEYS_OF_EDITS[inputType];
    for (const down of place ? [true, false] : []) this.#send({ key: { place, down, repeat: false } });
    this.#takeText();
  }

  #takeText() {
    const text = this.#field.value.slice(FILLER.length);
    this.#field.value = FILLER;
    if (text) this.#send({ text });
  }
}
