// The clipboard, dropped files and other pages.

/** A dropped file is held in memory. */
const MAX_DROPPED_BYTES = 256 << 20;

/** `acceptsFiles` says whether the game has a use for dropped files. */
export function listenToDesktop(send, acceptsFiles) {
  // The game gets the keys of the shortcut in the same frame, and then asks for the clipboard.
  addEventListener("paste", (event) => {
    event.preventDefault();
    send({ paste: event.clipboardData.getData("text/plain") });
  });
  // By default the browser would leave the game, and show the file.
  addEventListener("dragover", (event) => {
    event.preventDefault();
    event.dataTransfer.dropEffect = acceptsFiles() ? "copy" : "none";
  });
  addEventListener("drop", async (event) => {
    event.preventDefault();
    for (const file of acceptsFiles() ? [...event.dataTransfer.files] : []) {
      try {
        if (file.size > MAX_DROPPED_BYTES) throw new Error(`it has over ${MAX_DROPPED_BYTES >> 20} MiB`);
        send({ drop: { name: file.name } }, new Uint8Array(await file.arrayBuffer()));
      } catch ({ message }) {
        console.warn(`warning: cannot take the dropped file '${file.name}': ${message}`);
      }
    }
  });
}

export async function copy({ text }) {
  try {
    await navigator.clipboard.writeText(text);
  } catch ({ message }) {
    console.warn(`warning: the browser has not let the game write to the clipboard: ${message}`);
  }
}

/** Opening a page takes the focus, and the runtime cannot take that event during a notice. */
export const openUrl = ({ url }) => queueMicrotask(() => window.open(url, "_blank", "noopener"));
