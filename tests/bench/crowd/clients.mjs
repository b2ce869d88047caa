// Joins server.mjs with many clients, which each send an input 60 times a second. Only the first reads its patches.
import { Client } from "@colyseus/sdk";

const [address, count] = process.argv.slice(2);
const client = new Client(`http://${address}`);
const rooms = [];
while (rooms.length < Number(count)) {
  const room = await client.joinOrCreate("world");
  if (rooms.push(room) > 1) room.serializer.patch = () => {};
}

const began = performance.now();
let steps = 0;
setInterval(() => {
  for (; steps < (performance.now() - began) * 0.06; steps++) {
    for (const room of rooms) room.send(0, 1);
  }
}, 4);
