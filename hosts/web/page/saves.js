// Keeps the files that a game writes across visits.
//
// The game writes to a folder in memory. After each frame in which that has changed, the changes go to IndexedDB in one
// transaction, so a failure leaves all the older files as they were. Only what this page has changed is written, so a
// second tab with the same game loses nothing else.

import { PlayerError, showBanner } from "./messages.js";

/** The version of the database. Its one store has a file's bytes, or null for a folder, under each path. */
const FORMAT = 1;
const STORE = "files";
const RETRY_MILLISECONDS = 2000;
/** The functions of Emscripten's file system that add, move or remove an entry. */
const REARRANGING = ["mknod", "rename", "rmdir", "unlink"];

const resultOf = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

function openDatabase(id) {
  const request = indexedDB.open(`moai:${id}`, FORMAT);
  request.onupgradeneeded = () => request.result.createObjectStore(STORE);
  return resultOf(request);
}

export class Saves {
  #id;
  #runtime;
  #folder;
  /** Null if the browser allows no storage. */
  #database = null;
  /** The entry that the database has for each path, or will have when the transactions under way succeed. */
  #stored = new Map();
  /** Entries whose contents have changed. */
  #written = new Set();
  #hasChanged = false;
  /** For each transaction under way, the paths that it writes or removes. */
  #underWay = new Set();
  #retryTime = 0;

  /** Fills `folder` with what was stored for the game with this bundle id. */
  static async open(id, runtime, folder) {
    const saves = new Saves(id, runtime, folder);
    runtime.files.mkdir(folder);
    try {
      saves.#database = await (async () => openDatabase(id))().catch((error) => {
        // With no database the game cannot write over anything, so it may run.
        if (error.name === "VersionError") throw error;
      });
      if (saves.#database) await saves.#restore();
    } catch (error) {
      // A game that found no saves would begin anew, and then write over them.
      const cause = error.name === "VersionError" ? "They are from a newer version of the game." : error.message;
      throw new PlayerError(`Your saved games cannot be read. They have not been changed.\n${cause}`);
    }
    saves.#watchFiles();
    return saves;
  }

  constructor(id, runtime, folder) {
    [this.#id, this.#runtime, this.#folder] = [id, runtime, folder];
  }

  async #restore() {
    const { files } = this.#runtime;
    const store = this.#database.transaction(STORE).objectStore(STORE);
    const [paths, contents] = await Promise.all([resultOf(store.getAllKeys()), resultOf(store.getAll())]);
    paths.forEach((path, position) => {
      const [full, bytes] = [`${this.#folder}/${path}`, contents[position]];
      files.mkdirTree(bytes ? full.slice(0, full.lastIndexOf("/")) : full);
      if (bytes) files.writeFile(full, bytes);
    });
    this.#stored = this.#list();
  }

  #watchFiles() {
    const { files } = this.#runtime;
    const root = files.lookupPath(this.#folder).node;
    const isKept = (entry) => entry === root || (entry.parent !== entry && isKept(entry.parent));
    const watch = (name, note) => {
      const original = files[name];
      files[name] = (...parameters) => {
        const result = original.apply(files, parameters);
        note(...parameters);
        return result;
      };
    };
    const noteWrite = (entry) => {
      if (!isKept(entry)) return;
      this.#written.add(entry);
      this.#hasChanged = true;
    };
    for (const name of REARRANGING) watch(name, () => (this.#hasChanged = true));
    watch("write", (stream) => noteWrite(stream.node));
    watch("doTruncate", (_, entry) => noteWrite(entry));
  }

  /** Returns each entry of the folder, by its path from there. */
  #list(folder = this.#runtime.files.lookupPath(this.#folder).node, prefix = "", entries = new Map()) {
    for (const [name, entry] of Object.entries(folder.contents)) {
      entries.set(prefix + name, entry);
      if (entry.isFolder) this.#list(entry, `${prefix}${name}/`, entries);
    }
    return entries;
  }

  /** Stores what has changed. It waits for the last transaction to end, unless the page may be about to close. */
  commit(isUrgent = false) {
    if (!isUrgent && (!this.#hasChanged || this.#underWay.size > 0 || performance.now() < this.#retryTime)) return;
    // A file that the game has not closed would otherwise be stored empty.
    this.#runtime.flushFiles();
    // An earlier transaction may yet fail, so this one repeats its changes.
    for (const paths of this.#underWay) this.#markUnstored(paths);
    const entries = this.#list();
    const isChanged = ([path, entry]) => this.#stored.get(path) !== entry || this.#written.has(entry);
    const changed = [...entries].filter(isChanged);
    const removed = [...this.#stored.keys()].filter((path) => !entries.has(path));
    [this.#stored, this.#hasChanged] = [entries, false];
    this.#written.clear();
    if (changed.length + removed.length === 0) return;
    if (!this.#database) {
      const hasFiles = changed.some(([, entry]) => !entry.isFolder);
      if (hasFiles) showBanner("This browser lets the game store nothing, so your progress will not last.");
      return;
    }
    const paths = [...changed.map(([path]) => path), ...removed];
    this.#underWay.add(paths);
    this.#store(changed, removed)
      .then(
        () => showBanner(null),
        (error) => this.#retryLater(error, paths),
      )
      .finally(() => {
        this.#underWay.delete(paths);
        // The game may have saved again, and then ended.
        this.commit();
      });
  }

  /** Null is no entry, so each path is written again if it exists, and removed again if it does not. */
  #markUnstored(paths) {
    for (const path of paths) this.#stored.set(path, null);
  }

  #store(changed, removed) {
    return new Promise((resolve, reject) => {
      const transaction = this.#database.transaction(STORE, "readwrite", { durability: "strict" });
      const store = transaction.objectStore(STORE);
      Object.assign(transaction, { oncomplete: resolve, onabort: () => reject(transaction.error) });
      try {
        for (const path of removed) store.delete(path);
        for (const [path, entry] of changed) {
          store.put(entry.isFolder ? null : this.#runtime.files.readFile(`${this.#folder}/${path}`), path);
        }
      } catch (error) {
        transaction.abort();
        throw error;
      }
      transaction.commit();
    });
  }

  #retryLater(error, paths) {
    this.#markUnstored(paths);
    [this.#hasChanged, this.#retryTime] = [true, performance.now() + RETRY_MILLISECONDS];
    setTimeout(() => this.commit(), RETRY_MILLISECONDS + 1);
    // Safari closes the databases of a page that has been in the background.
    if (error?.name === "InvalidStateError") {
      openDatabase(this.#id).then((opened) => (this.#database = opened), console.warn);
    }
    const isFull = error?.name === "QuotaExceededError";
    const cause = isFull ? "this browser's storage is full" : `storage has failed (${error})`;
    showBanner(`Your latest progress is not saved yet, because ${cause}. Older saves are safe. ` +
      "Keep this page open and free some space: the game keeps trying.");
  }
}
