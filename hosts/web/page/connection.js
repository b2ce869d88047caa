// Carries datagrams to and from a server. docs/reference/wire-format.md has the protocol.

const SUBPROTOCOL = "moai.1";
/** A network that blocks UDP gives no answer, so the WebSocket is used after this long. */
const WEBTRANSPORT_MILLISECONDS = 1500;
const [WEBSOCKET_MILLISECONDS, RETRY_MILLISECONDS] = [8000, 1000];
/** Datagrams are dropped while this much waits to be sent. The game's protocol repeats what must arrive. */
const [MAX_QUEUED_BYTES, MAX_QUEUED_DATAGRAMS] = [256 * 1024, 256];

/** As `MAX_DATAGRAM` in the runtime. */
const MAX_DATAGRAM_BYTES = 1400;

const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

export class Connection {
  #host;
  #port;
  #receive;
  /** Has `send`, `close` and a promise `closed`, once a connection is open. */
  #transport = null;
  #isOpening = false;
  #isClosed = false;
  #hasWarned = false;
  /** The newest datagram that has had no connection to go on. */
  #waiting = null;

  constructor(host, port, receive) {
    [this.#host, this.#port] = [host.includes(":") ? `[${host}]` : host, port];
    this.#receive = (datagram) => datagram.length <= MAX_DATAGRAM_BYTES && receive(datagram);
    this.#open();
  }

  /** A lost transport is opened again. To the server that is a new peer, so the game times out and then reconnects. */
  send(datagram) {
    if (this.#transport) return this.#transport.send(datagram);
    this.#waiting = datagram;
    this.#open();
  }

  close() {
    this.#isClosed = true;
    this.#transport?.close();
  }

  async #open() {
    if (this.#isOpening) return;
    this.#isOpening = true;
    try {
      const transport = await this.#connect();
      if (this.#isClosed) return transport.close();
      console.info(`reaching ${this.#host}:${this.#port} through ${transport.name}`);
      this.#transport = transport;
      if (this.#waiting) transport.send(this.#waiting);
      await transport.closed;
    } catch {
      if (!this.#hasWarned) {
        console.warn(`cannot open a WebSocket to ${this.#host}:${this.#port}. Check that the server runs on that ` +
          "port, with --websocket, and with TLS if this page is on HTTPS.");
      }
      this.#hasWarned = true;
    }
    [this.#transport, this.#waiting] = [null, null];
    await sleep(RETRY_MILLISECONDS);
    this.#isOpening = false;
  }

  async #connect() {
    // A page on HTTPS may open a plain WebSocket only to this machine.
    const mayBePlain = location.protocol !== "https:" || /^(localhost|127\.[\d.]+|\[::1\])$/.test(this.#host);
    const open = (scheme) => openWebSocket(`${scheme}://${this.#host}:${this.#port}/`, this.#receive);
    const { socket, offer } = await (mayBePlain ? open("ws").catch(() => open("wss")) : open("wss"));
    if (!offer.webTransport || !window.WebTransport) return socket;
    const session = await openWebTransport(this.#host, offer.webTransport, this.#receive).catch(() => null);
    if (session) socket.close();
    return session ?? socket;
  }
}

/** Resolves with the transport, and with the server's first message. */
async function openWebSocket(url, receive) {
  const socket = Object.assign(new WebSocket(url, SUBPROTOCOL), { binaryType: "arraybuffer" });
  const closed = new Promise((resolve) => (socket.onclose = resolve));
  const greeting = new Promise((resolve) => (socket.onmessage = ({ data }) => resolve(data)));
  const text = await Promise.race([greeting, closed, sleep(WEBSOCKET_MILLISECONDS)]);
  try {
    const offer = JSON.parse(text);
    socket.onmessage = ({ data }) => data instanceof ArrayBuffer && receive(new Uint8Array(data));
    const send = (datagram) =>
      socket.readyState === WebSocket.OPEN && socket.bufferedAmount < MAX_QUEUED_BYTES && socket.send(datagram);
    return { socket: { name: "WebSocket", send, close: () => socket.close(), closed }, offer };
  } catch (error) {
    socket.close();
    throw error;
  }
}

async function openWebTransport(host, { port, certificateHash }, receive) {
  const hash = certificateHash && Uint8Array.from(certificateHash.match(/../g), (digits) => parseInt(digits, 16));
  const options = hash ? { serverCertificateHashes: [{ algorithm: "sha-256", value: hash }] } : {};
  const session = new WebTransport(`https://${host}:${Number(port)}/`, options);
  const ignore = () => {};
  const closed = session.closed.catch(ignore);
  const timer = setTimeout(() => session.close(), WEBTRANSPORT_MILLISECONDS);
  await session.ready.finally(() => clearTimeout(timer));

  async function receiveStream(stream) {
    const bytes = [];
    await readAll(stream, (piece) => {
      if (bytes.length + piece.length > MAX_DATAGRAM_BYTES) session.close();
      else bytes.push(...piece);
    });
    receive(Uint8Array.from(bytes));
  }
  readAll(session.datagrams.readable, receive).catch(ignore);
  readAll(session.incomingUnidirectionalStreams, (stream) => receiveStream(stream).catch(ignore)).catch(ignore);

  const writer = (session.datagrams.createWritable?.() ?? session.datagrams.writable).getWriter();
  let [queued, lastWrite] = [0, Promise.resolve()];
  async function write(datagram) {
    if (datagram.length <= session.datagrams.maxDatagramSize) return writer.write(datagram);
    const stream = (await session.createUnidirectionalStream()).getWriter();
    await Promise.all([stream.write(datagram), stream.close()]);
  }
  function send(datagram) {
    if (queued === MAX_QUEUED_DATAGRAMS) return;
    queued++;
    lastWrite = write(datagram).catch(ignore).finally(() => queued--);
  }
  // The last datagram is the game's goodbye.
  return { name: "WebTransport", send, close: () => lastWrite.then(() => session.close()), closed };
}

async function readAll(stream, take) {
  const reader = stream.getReader();
  for (let next = await reader.read(); !next.done; next = await reader.read()) take(next.value);
}
