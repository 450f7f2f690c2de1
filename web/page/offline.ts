// This service worker caches the hosted page, and nothing else, so that it opens with no network.
declare const EDITION: string;

interface WorkerEvent extends Event {
  request: Request;
  waitUntil(work: Promise<unknown>): void;
  respondWith(response: Promise<Response>): void;
}

const worker = self as unknown as {
  registration: ServiceWorkerRegistration;
  clients: { claim(): Promise<void> };
  skipWaiting(): Promise<void>;
  addEventListener(type: string, listener: (event: WorkerEvent) => void): void;
};

// The cache is named for this path, because other copies of the page on the same origin share the cache storage.
const home = worker.registration.scope;
const family = `wardcheck ${home} `;
const current = family + EDITION;
const page = `${home}index.html`;

async function keepPage(): Promise<void> {
  const response = await fetch(page, { cache: "no-cache" });
  if (!response.ok) throw new Error(`The host answered ${response.status}.`);
  // The response is copied because some hosts redirect index.html, and a browser will not open a cached redirect.
  const copy = new Response(await response.blob(), { headers: { "Content-Type": "text/html; charset=utf-8" } });
  await (await caches.open(current)).put(page, copy);
  await worker.skipWaiting();
}

async function dropOlderEditions(): Promise<void> {
  for (const name of await caches.keys()) if (name.startsWith(family) && name !== current) await caches.delete(name);
  await worker.clients.claim();
}

worker.addEventListener("install", (event) => event.waitUntil(keepPage()));
worker.addEventListener("activate", (event) => event.waitUntil(dropOlderEditions()));
worker.addEventListener("fetch", (event) => {
  const { origin, pathname } = new URL(event.request.url);
  if (![home, page].includes(origin + pathname)) return;
  event.respondWith(caches.match(page, { cacheName: current }).then((kept) => kept ?? fetch(event.request)));
});
