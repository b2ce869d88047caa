import assert from "node:assert/strict";
import { createServer } from "node:http";
import { after, test } from "node:test";
import { gzipSync } from "node:zlib";

import { playScript, until } from "./support/rig.js";

let hangUps = 0;
const gzipped = (body) => (_, response) => response.writeHead(200, { "content-encoding": "gzip" }).end(gzipSync(body));
const ROUTES = {
  "/echo": (request, response) => {
    response.writeHead(201, { "content-type": request.headers["content-type"], "x-method": request.method });
    request.pipe(response);
  },
  "/gzip": gzipped("unpacked"),
  "/bomb": gzipped(Buffer.alloc(20 << 20)),
  "/redirect": (_, response) => response.writeHead(302, { location: "/gzip" }).end(),
  "/short": (_, response) => response.writeHead(200, { "content-length": 100 }).write("half", () => response.destroy()),
  "/drip": (_, response) => {
    response.writeHead(200, { "content-length": 1e6, "content-type": "application/octet-stream" });
    const timer = setInterval(() => response.write("a"), 20);
    response.on("close", () => clearInterval(timer, hangUps++));
  },
};

const server = createServer((request, response) => {
  for (const name of ["allow-origin", "allow-headers", "allow-methods", "expose-headers"]) {
    if (request.url !== "/private") response.setHeader(`access-control-${name}`, "*");
  }
  if (request.method === "OPTIONS" || !ROUTES[request.url]) return response.end();
  return ROUTES[request.url](request, response);
});
await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
after(() => server.close().closeAllConnections());

const play = (body) =>
  playScript(`local http, url = require "moai.http", "http://127.0.0.1:${server.address().port}"
    local _, atTopLevel = pcall(http.request, url .. "/gzip")
    MOAICoroutine.new():run(function() for _ = 1, 5 do coroutine.yield() end ${body} end)`);

test("requests, downloads and tasks go through fetch", async () => {
  const { log } = await play(`
    local reply = http.request { url = url .. "/echo", method = "PUT", json = { name = "é" } }
    print(reply.status, reply.headers["x-method"], reply.headers["content-type"], reply:json().name)
    print(http.request({ url = url .. "/redirect", file = "got.txt" }).status, io.open("got.txt"):read())
    print("relative", http.request("index.html").ok)
    local task = MOAIHttpTask.new()
    task:setCallback(function(_, code) print(code, task:getString():byte(1, -1)) end)
    task:httpPost(url .. "/echo", "\\0\\255")`);
  await log.expect("201\tPUT\tapplication/json\té");
  await log.expect("200\tunpacked");
  await log.expect("relative\ttrue");
  await log.expect("201\t0\t255");
});

test("a request shows its progress, is cancelled, and fails with its reason", async () => {
  const { log } = await play(`
    local transfer = http.start(url .. "/drip")
    repeat coroutine.yield() until transfer:progress() > 0
    transfer:cancel()
    print(select(2, transfer:progress()), transfer:wait())
    print(http.request { url = url .. "/drip", timeout = 0.5 })
    for _, path in ipairs { "/bomb", "/short", "/private" } do print(http.request(url .. path)) end
    print(atTopLevel)`);
  await log.expect("1000000\tnil\tcancelled");
  await log.expect("nil\tthe request has timed out after 0.5 s");
  await log.expect("nil\tthe reply is larger than 16 MiB");
  await log.expect(/^nil\t(the reply is cut short|cannot get a reply)/);
  await log.expect(/^nil\tcannot get a reply from .*CORS/);
  await log.expect(/only a coroutine can wait/);
  await until(() => hangUps === 2);
});

test("a page has tickets, random bytes and background saves, but no database or password hash", async () => {
  const { log } = await play(`local crypto, save = require "moai.crypto", require "moai.save"
    local key = assert(crypto.signingKey "ticket.key")
    local claims = crypto.verifyTicket(key.publicKey, key:signTicket({ "ada" }, 5))
    print(claims[1], crypto.randomBytes(9) ~= crypto.randomBytes(9))
    print(save.writeAsync("slot", { 7 }), save.read("slot")[1])
    print(require("moai.db").open "game.db")
    print(crypto.hashPassword "secret")`);
  await log.expect("ada\ttrue");
  await log.expect("true\t7");
  assert.equal(await log.expect(/^nil\ta browser has no databases/), await log.expect(/^nil\t/));
});
