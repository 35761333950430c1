// Serves the studio and the lessons from one version's files, offline too, and adds the headers
// that allow threads. It leaves every other request alone.
import { isolationHeaders } from "../isolation.ts";
import type { SiteMessage } from "../messages.ts";
import { SiteFiles } from "./files.ts";

declare const self: ServiceWorkerGlobalScope;

const { registration, clients } = self;
const files = new SiteFiles(registration.scope, self.location.href);

function isolated(response: Response): Response {
  if (!response.ok) return response;
  const headers = new Headers(response.headers);
  for (const [name, value] of Object.entries(isolationHeaders)) headers.set(name, value);
  return new Response(response.body, { headers });
}

/** Another tab would go on with the old version's page and the new version's files. */
async function takeOverIfAlone(): Promise<boolean> {
  const tabs = await clients.matchAll({ includeUncontrolled: true });
  if (tabs.filter(({ url }) => files.pathOf(url)).length > 1) return false;
  void self.skipWaiting();
  return true;
}

self.addEventListener("install", (event) => {
  // The first version starts at once, since a page waits for it. A later one must be whole.
  if (registration.active) event.waitUntil(files.keepAll());
});

self.addEventListener("activate", (event) => {
  event.waitUntil(files.dropOtherVersions().then(() => clients.claim()));
});

self.addEventListener("message", (event) => {
  const message: SiteMessage = event.data;
  if (message === "keepFiles") event.waitUntil(files.keepAll().catch(() => {}));
  else event.waitUntil(takeOverIfAlone().then((does) => event.ports[0]?.postMessage(does)));
});

self.addEventListener("fetch", (event) => {
  const path = event.request.method === "GET" && files.pathOf(event.request.url);
  if (path) event.respondWith(files.get(path).then(isolated));
});
