import assert from "node:assert/strict";
import { test } from "node:test";

import { playScript, setHidden, sleep, until, visit } from "./support/rig.js";

/** Prints its saves when it starts. A key writes a save of that name, and B writes a large one over the save A. */
const SAVER = `print("saves", table.concat(save.list(), " "), #(save.read "a" or { "" })[1])
  input.on("key", function(key)
    local noise = {}
    for i = 1, key == "b" and 3e5 or 1 do noise[i] = math.random(1e6, 9e6) end
    print("wrote", key, save.write(key == "b" and "a" or key, { table.concat(noise) }))
  end)`;

async function press({ page, log }, key) {
  await page.keyboard.press(key);
  await log.expect(`wrote\t${key}\ttrue`);
}

const storedPaths = (page) =>
  page.evaluate(async () => {
    const result = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const database = await result(indexedDB.open("moai:local.game"));
    return (await result(database.transaction("files").objectStore("files").getAllKeys())).join(" ");
  });

test("saves, files and their removal last across visits", async () => {
  const { page, log } = await playScript(`local visit = (save.read "visits" or { 0 })[1] + 1
    save.write("visits", { visit })
    MOAIFileSystem.affirmPath "notes/empty"
    if visit == 1 then unclosed = io.open("notes/first.txt", "w") unclosed:write "kept" end
    if visit == 2 then os.rename("notes/first.txt", "notes/second.txt") os.remove "shipped.txt" end
    local name = MOAIFileSystem.listFiles "notes"[1]
    input.on("key", function()
      local isShipped = MOAIFileSystem.checkFileExists "shipped.txt"
      print(visit, name, io.open("notes/" .. name):read "*a", isShipped, save.read "last"[1])
    end)
    MOAISim.setListener(MOAISim.EVENT_FINALIZE, function() save.write("last", { "left " .. visit }) end)`,
  { files: { "shipped.txt": "" } });
  for (const line of ["2\tsecond.txt\tkept\tfalse\tleft 1", "3\tsecond.txt\tkept\tfalse\tleft 2"]) {
    await page.reload();
    await log.expect("running");
    await page.keyboard.press("a");
    await log.expect(line);
  }
});

test("what the first format has stored is read", async () => {
  const { page, log } = await playScript(`print(unpack(save.read "old" or {}),
    MOAIFileSystem.checkPathExists "empty")`);
  await page.evaluate(async () => {
    const opening = indexedDB.open("moai:local.game", 1);
    await new Promise((resolve) => (opening.onsuccess = resolve));
    const transaction = opening.result.transaction("files", "readwrite");
    const files = transaction.objectStore("files");
    files.put(new TextEncoder().encode('{"format":1,"table":[7]}'), "Documents/old.save");
    files.put(null, "Documents/Working/empty");
    await new Promise((resolve) => (transaction.oncomplete = resolve));
  });
  await page.reload();
  await log.expect("7\ttrue");
});

test("two tabs keep each other's saves", async () => {
  const first = await playScript(SAVER);
  const second = await visit(first.page.url(), { context: first.context });
  await second.log.expect("running");
  await press(first, "x");
  await press(second, "y");
  await until(async () => /x.save.*y.save/.test(await storedPaths(first.page)));
  await second.page.close({ runBeforeUnload: true });
  await first.page.reload();
  await first.log.expect("saves\tx y\t0");
});

test("full storage is reported, keeps the old save, and takes the new one when there is room", async () => {
  let session, origin;
  async function prepare(page, url) {
    [session, origin] = [await page.context().newCDPSession(page), new URL(url).origin];
    await session.send("Storage.overrideQuotaForOrigin", { origin, quotaSize: 200_000 });
  }
  const game = await playScript(SAVER, { prepare });
  const { page, context } = game;
  await press(game, "a");
  await until(async () => (await storedPaths(page)).includes("a.save"));
  await press(game, "b");
  await page.getByText("this browser's storage is full").waitFor();
  const other = await visit(page.url(), { context });
  await other.log.expect("saves\ta\t7");

  await session.send("Storage.overrideQuotaForOrigin", { origin });
  await page.locator("#banner").waitFor({ state: "hidden" });
  await other.page.reload();
  await other.log.expect("saves\ta\t2100000");
});

test("where storage is forbidden the game plays, and its first save brings a warning", async () => {
  const before = () => {
    IDBFactory.prototype.open = () => {
      const request = { error: new DOMException("The user denied permission to access the database.", "UnknownError") };
      setTimeout(() => request.onerror());
      return request;
    };
  };
  const game = await playScript(SAVER, { before });
  await sleep(100);
  assert(await game.page.locator("#banner").isHidden());
  await press(game, "a");
  await game.page.getByText("your progress will not last").waitFor();
});

test("saves that cannot be read stop the game before it can write over them", async () => {
  const { page, log } = await playScript(SAVER);
  await page.addInitScript(() => {
    IDBObjectStore.prototype.getAll = () => {
      throw new DOMException("the disk has failed", "UnknownError");
    };
  });
  await page.reload();
  await page.getByText("Your saved games cannot be read").waitFor();
  assert.equal(log.lines.filter((line) => line === "running").length, 1);
});

test("a game that saves when it loses the focus has done so once its page is hidden", async () => {
  const { page } = await playScript(`input.on("focus", function(has)
    if not has then save.write("hidden", {}) end end)`);
  await setHidden(page, true);
  await until(async () => (await storedPaths(page)).includes("hidden.save"));
});

test("the last save before an exit is stored, although an earlier one is still being stored", async () => {
  const { page } = await playScript(`input.on("key", function() MOAICoroutine.new():run(function()
    save.write("large", { ("x"):rep(2e7) })
    coroutine.yield()
    save.write("last", {})
    os.exit()
  end) end)`);
  await page.keyboard.press("a");
  await until(async () => (await storedPaths(page)).includes("last.save"));
});

test("a failure in the middle of storing a rename leaves the old file", async () => {
  const { page } = await playScript(`io.open("old.txt", "w"):close()
    input.on("key", function() os.rename("old.txt", "new.txt") end)`);
  await until(async () => (await storedPaths(page)).includes("old.txt"));
  await page.evaluate(() => {
    IDBObjectStore.prototype.put = () => {
      throw new RangeError("out of memory");
    };
  });
  await page.keyboard.press("a");
  await page.getByText("Older saves are safe").waitFor();
  assert.match(await storedPaths(page), /old.txt/);
});
