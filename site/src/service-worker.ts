// Keeps one whole version of the site for offline use. Every file that index.html needs is named by its content,
// and index.html is only ever served from the cache that holds the files it names, so versions cannot mix.

interface ExtendableEvent extends Event {
  waitUntil(work: Promise<unknown>): void;
}

interface FetchEvent extends ExtendableEvent {
  request: Request;
  respondWith(response: Promise<Response>): void;
}

const worker = globalThis as unknown as {
  registration: { scope: string };
  clients: { claim(): Promise<void> };
  skipWaiting(): Promise<void>;
  addEventListener(type: "install" | "activate", listener: (event: ExtendableEvent) => void): void;
  addEventListener(type: "fetch", listener: (event: FetchEvent) => void): void;
};

const home = worker.registration.scope;
const family = `planscope ${home} `; // another copy of the site may live on the same origin
const current = family + BUILD.version;

// The site works without these, so a host that lacks them does not stop the installation.
const extras = [BUILD.modules, "planscope.html"];

/** A browser refuses to navigate to a stored response that was redirected, so only its content is kept. */
function store(cache: Cache, key: string, response: Response): Promise<void> {
  return cache.put(key, new Response(response.body, { headers: response.headers }));
}

async function storeExtra(cache: Cache, name: string): Promise<void> {
  const response = await fetch(name, { cache: "no-cache" });
  if (response.ok) await store(cache, home + name, response);
}

async function install(): Promise<void> {
  const page = await fetch(home, { cache: "reload" });
  // In the middle of a deployment the host may still have the old page. The browser will try again.
  if (!(await page.clone().text()).includes(BUILD.version)) throw new Error("index.html is of another version");
  const cache = await caches.open(current);
  await cache.addAll(BUILD.offline);
  await store(cache, home, page);
  await Promise.allSettled(extras.map((name) => storeExtra(cache, name)));
  await worker.skipWaiting();
}

async function activate(): Promise<void> {
  const old = (await caches.keys()).filter((name) => name.startsWith(family) && name !== current);
  await Promise.all(old.map((name) => caches.delete(name)));
  await worker.clients.claim();
}

async function answer(request: Request, key: string): Promise<Response> {
  const cache = await caches.open(current);
  const cached = await cache.match(key, { ignoreVary: true });
  if (cached) return cached;
  const response = await fetch(request);
  if (response.ok && extras.some((name) => key === home + name)) await store(cache, key, response.clone());
  return response;
}

worker.addEventListener("install", (event) => event.waitUntil(install()));
worker.addEventListener("activate", (event) => event.waitUntil(activate()));
worker.addEventListener("fetch", (event) => {
  const url = event.request.url.replace(/[?#].*/, "").replace(/\/index\.html$/, "/");
  const ours = url === home || [...BUILD.offline, ...extras].some((name) => url === home + name);
  if (ours) event.respondWith(answer(event.request, url));
});

export {};
