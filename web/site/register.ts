// The page's side of the service worker, for the studio and the lessons. The tags never use it.
import type { SiteMessage } from "./messages.ts";

/** The longest that a page waits for the service worker, in milliseconds. */
const patience = 2000;

const delay = (milliseconds: number) => new Promise((resolve) => setTimeout(resolve, milliseconds));
const next = (target: EventTarget, type: string) =>
  new Promise<Event>((resolve) =>
    target.addEventListener(type, resolve, { once: true, capture: true }),
  );

/** True once in a tab for each reason, so that no reload can repeat. */
function mayReload(reason: string): boolean {
  const key = `netling-reloaded-${reason}`;
  if (sessionStorage.getItem(key)) return false;
  sessionStorage.setItem(key, "yes");
  return true;
}

const forgetReload = (reason: string) => sessionStorage.removeItem(`netling-reloaded-${reason}`);

function reload(): Promise<never> {
  location.reload();
  return new Promise(() => {});
}

function tell(worker: ServiceWorker | null, message: SiteMessage): Promise<unknown> {
  const { port1, port2 } = new MessageChannel();
  worker?.postMessage(message, [port2]);
  return new Promise((resolve) => {
    port1.onmessage = ({ data }) => resolve(data);
  });
}

/** The page takes no input meanwhile, since it must reload once the version has changed. */
async function moveToNewVersion(worker: ServiceWorker | null): Promise<void> {
  document.body.inert = true;
  const switched = await Promise.race([tell(worker, "switchVersion"), delay(patience)]);
  if (switched !== false) await reload();
  forgetReload("version");
  document.body.inert = false;
}

async function register(script: URL): Promise<void> {
  const { serviceWorker } = navigator;
  // `npm start` sends the headers itself, and its files change with every build.
  const isLocal = ["localhost", "127.0.0.1"].includes(location.hostname);
  if (isLocal && crossOriginIsolated && !serviceWorker.controller) return;

  const inputs = ["pointerdown", "keydown", "wheel", "dragenter", "drop", "paste", "input"];
  const tooLate = Promise.race([delay(patience), ...inputs.map((type) => next(window, type))]);
  const ready = serviceWorker.register(script).then(() => serviceWorker.ready);
  const keepFiles = () => ready.then(({ active }) => tell(active, "keepFiles")).catch(() => {});
  ready.catch(() => {}); // Offline, the worker that is already there goes on.

  const known = serviceWorker.controller && (await serviceWorker.getRegistration(script));
  if (!known?.waiting) forgetReload("version");
  else if (mayReload("version")) await moveToNewVersion(known.active);

  if (crossOriginIsolated) {
    forgetReload("threads");
  } else if (!serviceWorker.controller && window === top) {
    const isInTime = await Promise.race([ready.then(() => true), tooLate.then(() => false)]);
    if (isInTime && mayReload("threads")) await reload();
  }
  // The page's own downloads come first.
  void delay(patience).then(keepFiles);
}

/**
 * Registers the service worker of the site at `root`. A page reloads to get threads or a new
 * version, but only before any input. It resolves when no reload will come. Where service workers
 * or storage are missing or blocked, the page works as it is.
 */
export function joinSite(root: string): Promise<void> {
  return register(new URL(`${root}service-worker.js`, location.href)).catch(() => {});
}
