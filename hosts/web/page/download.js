import { PlayerError } from "./messages.js";

/** Downloads files of known sizes at the same time. Returns a promise of the bytes of each. */
export function download(files, onProgress) {
  const total = files.reduce((sum, file) => sum + file.size, 0);
  let done = 0;
  return files.map((file) => fetchFile(file, (bytes) => onProgress((done += bytes) / total)));
}

async function fetchFile({ url, size }, onBytes) {
  const name = decodeURIComponent(new URL(url, location.href).pathname.split("/").pop());
  const fail = (cause) => {
    throw new PlayerError(`The game could not be downloaded (${name}: ${cause}).\nReload the page to try again.`);
  };
  const response = await fetch(url).catch(() => fail("the server does not answer"));
  if (!response.ok) fail(`the server answers with the status ${response.status}`);

  const [bytes, reader] = [new Uint8Array(size), response.body.getReader()];
  for (let received = 0; ; ) {
    const { done, value } = await reader.read().catch(() => fail("the connection was lost"));
    if (done) return received === size ? bytes : fail("the file is cut short");
    if (received + value.length > size) fail("the file is longer than the one that was packaged");
    bytes.set(value, received);
    received += value.length;
    onBytes(value.length);
  }
}
