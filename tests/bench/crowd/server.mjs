// The world of main.lua, for Colyseus 0.17. Places are 32-bit floats, and patches go out 30 times a second.
import { readFileSync } from "node:fs";

import { Room, Server } from "@colyseus/core";
import { Encoder, schema, StateView } from "@colyseus/schema";
import { WebSocketTransport } from "@colyseus/ws-transport";

const [MOTES, SIDE, RADIUS] = process.argv.slice(2).map(Number);
const DT = 1 / 60;
// Views are brought up to date five times a second, which is cheaper than at each patch.
const STEPS_BETWEEN_VIEWS = 12;
Encoder.BUFFER_SIZE = 8 << 20;

const Entity = schema({ x: "float32", y: "float32" });
const State = schema({ entities: RADIUS ? { map: Entity, view: true } : { map: Entity } });

function circle(mover, turn) {
  mover.angle += turn;
  mover.entity.x = mover.nowX = mover.x + 100 * Math.cos(mover.angle);
  mover.entity.y = mover.nowY = mover.y + 100 * Math.sin(mover.angle);
}

class World extends Room {
  state = new State();
  patchRate = 1000 / 30;
  movers = [];
  steps = 0;
  inputs = 0;

  onCreate() {
    const motes = Array.from({ length: MOTES }, () => this.spawn());
    this.onMessage(0, (client, turn) => {
      this.inputs++;
      circle(client.userData.avatar, turn * DT);
    });
    this.setSimulationInterval(() => {
      for (const mote of motes) circle(mote, DT);
      if (++this.steps % STEPS_BETWEEN_VIEWS === 0 && RADIUS) this.updateViews();
      if (this.steps % 60 === 0) this.report();
    }, 1000 * DT);
  }

  onJoin(client) {
    client.userData = { avatar: this.spawn(), seen: new Set() };
    if (RADIUS) client.view = new StateView();
  }

  spawn() {
    const mover = { x: Math.random() * SIDE, y: Math.random() * SIDE, angle: Math.random() * 2 * Math.PI };
    mover.entity = new Entity();
    circle(mover, 0);
    this.state.entities.set(String(this.movers.push(mover)), mover.entity);
    return mover;
  }

  updateViews() {
    const cells = new Map();
    const cellOf = (mover) => Math.floor(mover.nowX / RADIUS) * 1000 + Math.floor(mover.nowY / RADIUS);
    for (const mover of this.movers) cells.get(cellOf(mover))?.push(mover) ?? cells.set(cellOf(mover), [mover]);
    for (const { view, userData: { avatar, seen } } of this.clients) {
      const isNear = (mover) => (mover.nowX - avatar.nowX) ** 2 + (mover.nowY - avatar.nowY) ** 2 <= RADIUS ** 2;
      for (const mover of seen) {
        if (!isNear(mover) && seen.delete(mover)) view.remove(mover.entity);
      }
      for (const offset of [-1001, -1000, -999, -1, 0, 1, 999, 1000, 1001]) {
        for (const mover of cells.get(cellOf(avatar) + offset) ?? []) {
          if (isNear(mover) && !seen.has(mover) && seen.add(mover)) view.add(mover.entity);
        }
      }
    }
  }

  report() {
    const [received, sent] = readFileSync("/proc/self/io", "utf8").match(/\d+/g);
    console.log([this.clients.length, this.steps, this.inputs, sent, received].join("\t"));
  }
}

const transport = new WebSocketTransport({ pingInterval: 0 });
const server = new Server({ transport, greet: false });
server.define("world", World);
await server.listen(0, "127.0.0.1");
console.error(`listening on 127.0.0.1:${transport.server.address().port}`);
