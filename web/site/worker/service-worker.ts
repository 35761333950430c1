// Serves the studio and the lessons from one version's files, offline too, and adds the headers
// that allow threads.
//
// A new version's worker downloads its files and then waits until every tab has closed. Meanwhile
// this one switches to those files when a lone tab asks. skipWaiting() would act at a moment of the
// browser's choosing, under a page that is already running.
import { isolationHeaders } from "../isolation.ts";
import type { SiteMessage } from "../messages.ts";
import { type Place, SiteFiles, type Version } from "./files.ts";

declare const self: ServiceWorkerGlobalScope;
/** Written in by tools/build/offline.ts. */
declare const OWN_VERSION: Version;

const { registration, clients } = self;
const { scope } = registration;
const place: Promise<Place> = caches
  .open(`netling-site ${scope}`)
  .catch(() => undefined)
  .then((cache) => ({ scope, script: self.location.href, cache }));

/** Where the cache holds the newest version that is whole, and the one that this worker serves. */
const newestKey = `${scope}?newest`;
const servedKey = `${scope}?served-by-${OWN_VERSION.id}`;

async function stored(key: string): Promise<Version | undefined> {
  return (await (await place).cache?.match(key))?.json();
}

async function store(key: string, version: Version): Promise<void> {
  await (await place).cache?.put(key, new Response(JSON.stringify(version)));
}

const filesOf = async (version = OWN_VERSION) => new SiteFiles(version, await place);
let served = stored(servedKey).then(filesOf, () => filesOf());

/** Another tab would go on with the old version's page and the new version's files. */
async function switchIfAlone(): Promise<boolean> {
  const [files, newest, tabs] = await Promise.all([served, stored(newestKey), clients.matchAll()]);
  const isAlone = tabs.filter(({ url }) => files.pathOf(url)).length <= 1;
  if (!newest || newest.id === files.version.id || !isAlone) return false;
  await store(servedKey, newest);
  served = filesOf(newest);
  return true;
}

async function answer(request: Request): Promise<Response> {
  const files = await served;
  const path = files.pathOf(request.url);
  const response = await (path ? files.get(path) : fetch(request));
  if (!path || !response.ok) return response;
  const headers = new Headers(response.headers);
  for (const [name, value] of Object.entries(isolationHeaders)) headers.set(name, value);
  return new Response(response.body, { headers });
}

self.addEventListener("install", (event) => {
  // The first version starts at once, since a page waits for it. A later one must be whole.
  if (!registration.active) return;
  const keeping = filesOf().then((files) => files.keepAll());
  event.waitUntil(keeping.then(() => store(newestKey, OWN_VERSION)));
});

self.addEventListener("activate", (event) => {
  served = filesOf();
  event.waitUntil(served.then((files) => files.dropAllElse()).then(() => clients.claim()));
});

self.addEventListener("message", (event) => {
  const message: SiteMessage = event.data;
  const work = message === "keepFiles" ? served.then((files) => files.keepAll()) : switchIfAlone();
  event.waitUntil(work.catch(() => false).then((result) => event.ports[0]?.postMessage(result)));
});

self.addEventListener("fetch", (event) => {
  const { request } = event;
  if (request.method === "GET" && request.url.startsWith(scope)) event.respondWith(answer(request));
});
