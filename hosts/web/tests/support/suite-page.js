// The page's side of ../suite-host.js.

import { createContext, Runtime } from "/runtime.js";

const SCREENSHOT = "/screenshot.png";

export async function run({ disk, folder, script, code = [], frames, screenshot, strict = false }) {
  const [stdout, stderr] = [[], []];
  const streams = { stdout: (byte) => stdout.push(byte), stderr: (byte) => stderr.push(byte) };
  const program = await (await fetch("/moai-web.wasm")).arrayBuffer();
  const runtime = await Runtime.create(program, createContext(document.querySelector("canvas")), streams);
  const { files } = runtime;
  const top = `/${folder.split("/")[1]}`;
  files.mkdirTree(top);
  mirror(files, top, disk);
  files.chdir(folder);

  let status;
  runtime.onNotice = (notice) => {
    if (notice.kind === "ended") status = notice.status;
    if (notice.kind !== "failed") return;
    status = 1;
    stderr.push(...new TextEncoder().encode(`error: ${notice.text}\n`));
  };
  const scripts = { scripts: [script], code, frames: Number(frames), screenshot: screenshot && SCREENSHOT };
  runtime.send({ start: { source: { scripts }, strict } });
  runtime.attachContext();
  while (status === undefined) runtime.send({ frame: { isVisible: true } });
  runtime.flushFiles();
  const picture = files.analyzePath(SCREENSHOT).exists && files.readFile(SCREENSHOT);
  return { status, stdout, stderr, screenshot: picture && btoa(Array.from(picture, toCharacter).join("")) };
}

const toCharacter = (byte) => String.fromCharCode(byte);

/** Gives a folder the entries of the disk's folder of that name, each when it is first looked for. */
function mirror(files, path, disk) {
  function ask(path) {
    const request = new XMLHttpRequest();
    request.open("GET", disk + path.split("/").map(encodeURIComponent).join("/"), false);
    request.send();
    return JSON.parse(request.responseText);
  }
  const { node } = files.lookupPath(path);
  const plain = node.node_ops;
  let unseen;
  function copy(name) {
    unseen ??= new Map(ask(path));
    const [isFolder, child] = [unseen.get(name), `${path}/${name}`];
    if (!unseen.delete(name)) return;
    if (!isFolder) return files.writeFile(child, Uint8Array.from(atob(ask(child)), (it) => it.charCodeAt(0)));
    files.mkdir(child);
    mirror(files, child, disk);
  }
  node.node_ops = {
    ...plain,
    lookup(parent, name) {
      copy(name);
      return node.contents[name] ?? plain.lookup(parent, name);
    },
    readdir(folder) {
      unseen ??= new Map(ask(path));
      [...unseen.keys()].forEach(copy);
      return plain.readdir(folder);
    },
  };
}
