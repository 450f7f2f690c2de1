// The hosted copy's service worker. It keeps the page, and nothing else, for when there is no network.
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

// Caches are shared by a whole origin, which may host other copies under other paths.
const home = worker.registration.scope;
const family = `wardcheck ${home} `;
const current = family + EDITION;
const page = `${home}index.html`;

async function keepPage(): Promise<void> {
  const response = await fetch(page, { cache: "no-cache" });
  if (!response.ok) throw new Error(`The host answered ${response.status}.`);
  // Copied, since a browser will not navigate to a stored redirect, and some hosts redirect index.html.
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
