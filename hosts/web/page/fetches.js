// The game's HTTP requests.

const PROGRESS_MILLISECONDS = 50;

export class Fetches {
  #send;
  #controllers = new Map();

  constructor(send) {
    this.#send = send;
  }

  async begin(notice, body) {
    const { request, seconds } = notice;
    const tell = (news, payload) => this.#send({ fetch: { request, news } }, payload);
    const controller = new AbortController();
    this.#controllers.set(request, controller);
    const timeOut = () => controller.abort(new Error(`the request has timed out after ${seconds} s`));
    const timer = setTimeout(timeOut, seconds * 1000);
    // Both results come after an `await`, since the runtime cannot take a message during a notice.
    const [news, payload] = await exchange(notice, body, controller.signal, tell).catch((error) => [
      { failure: (controller.signal.reason ?? error).message },
    ]);
    clearTimeout(timer);
    controller.abort();
    this.#controllers.delete(request);
    tell(news, payload);
  }

  cancel({ request }) {
    this.#controllers.get(request)?.abort();
  }
}

async function exchange({ method, url, headers, maxBytes, followsRedirects }, body, signal, tell) {
  const address = URL.canParse(url, location.href) && new URL(url, location.href);
  if (!address || !/^https?:$/.test(address.protocol)) throw new Error("the URL must begin with http:// or https://");
  const redirect = followsRedirects ? "follow" : "manual";
  const options = { method, headers, body: body.length ? body : undefined, redirect, signal };
  // The browser's own reason may repeat the URL, which may have a secret in it.
  const response = await fetch(address, options).catch(() => {
    throw new Error(`cannot get a reply from ${address.origin}: it is out of reach, or refuses this page (CORS)`);
  });
  if (response.type === "opaqueredirect") throw new Error("the reply is a redirect, which a browser does not show");
  const bytes = await receive(response, maxBytes, tell);
  return [{ reply: { status: response.status, url: response.url, headers: [...response.headers] } }, bytes];
}

async function receive(response, maxBytes, tell) {
  const length = !response.headers.has("content-encoding") && response.headers.get("content-length");
  const [reader, chunks] = [response.body?.getReader(), []];
  let [received, reported] = [0, performance.now()];
  while (reader) {
    const { value } = await reader.read().catch(() => {
      throw new Error("the reply is cut short or damaged");
    });
    if (!value) break;
    chunks.push(value);
    received += value.length;
    if (received > maxBytes) throw new Error(`the reply is larger than ${describeSize(maxBytes)}`);
    if (performance.now() - reported < PROGRESS_MILLISECONDS) continue;
    // Another origin may hide that its body is compressed, and its length then says too little.
    tell({ progress: [received, Number.isSafeInteger(+length) && +length >= received ? +length : null] });
    reported = performance.now();
  }
  tell({ progress: [received, received] });
  return new Uint8Array(await new Blob(chunks).arrayBuffer());
}

const describeSize = (bytes) => (bytes % 2 ** 20 === 0 ? `${bytes / 2 ** 20} MiB` : `${bytes} bytes`);
