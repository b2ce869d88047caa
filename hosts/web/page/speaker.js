// Plays what the runtime mixes. The mixer is on this thread, so its sound is queued a little ahead of the device.

import { onGesture } from "./gestures.js";

/** In seconds. The queue grows each time that a slow frame lets it run dry. */
const [SHORTEST_QUEUE, LONGEST_QUEUE, QUEUE_GROWTH] = [0.06, 0.2, 0.02];

export class Speaker {
  #send;
  #context = null;
  #isAudible = true;
  #queueSeconds = SHORTEST_QUEUE;
  /** The frame of the device's clock at which the queued sound ends. */
  #end = 0;

  constructor(send) {
    this.#send = send;
    onGesture(() => this.#isAudible && this.#context?.resume());
  }

  setAudible(isAudible) {
    this.#isAudible = isAudible;
    if (isAudible) this.#context?.resume();
    else this.#context?.suspend();
  }

  /** Asks the runtime for enough sound to fill the queue. */
  fill() {
    this.#context ??= new AudioContext();
    const { state, sampleRate: rate, currentTime, baseLatency = 0 } = this.#context;
    if (state !== "running" || !this.#isAudible) return;
    // The device takes sound in blocks, so the block that it is about to take is too late to add to.
    const now = Math.ceil((currentTime + baseLatency) * rate);
    if (this.#end < now) {
      if (this.#end > 0) this.#queueSeconds = Math.min(this.#queueSeconds + QUEUE_GROWTH, LONGEST_QUEUE);
      this.#end = now;
    }
    const frames = now + Math.round(this.#queueSeconds * rate) - this.#end;
    if (frames > 0) this.#send({ mix: { frames, rate } });
  }

  queue(bytes) {
    const context = this.#context;
    const samples = new Float32Array(bytes.buffer, bytes.byteOffset, bytes.length / 4);
    const buffer = context.createBuffer(2, samples.length / 2, context.sampleRate);
    for (const channel of [0, 1]) {
      const data = buffer.getChannelData(channel);
      for (let frame = 0; frame < data.length; frame++) data[frame] = samples[2 * frame + channel];
    }
    const source = new AudioBufferSourceNode(context, { buffer });
    source.connect(context.destination);
    source.start(this.#end / context.sampleRate);
    this.#end += buffer.length;
  }
}
