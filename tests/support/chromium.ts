import { type Browser, chromium, type Page } from "playwright-core";
import { findBrowser } from "../../tools/setup/browsers.ts";

/**
 * A headless Chromium that makes no requests of its own. Its camera shows a made-up film. Service
 * workers would hide requests from a test, so a context has them only if it asks.
 */
export async function launchChromium(): Promise<Browser> {
  const browser = await chromium.launch({
    executablePath: findBrowser("chromium"),
    args: [
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-quic",
      "--disable-sync",
      "--use-fake-device-for-media-stream",
    ],
  });
  const newContext = browser.newContext.bind(browser);
  browser.newContext = (options) => newContext({ serviceWorkers: "block", ...options });
  return browser;
}

/** A list that grows by each uncaught error and console error of the page. */
export function collectErrors(page: Page): string[] {
  const errors: string[] = [];
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => {
    if (message.type() === "error") errors.push(message.text());
  });
  return errors;
}

/** Ends the engine's worker without a word, as a browser that is short of memory does. */
export async function endWorker(page: Page, index = 0): Promise<void> {
  const worker = page.workers()[index] ?? (await page.waitForEvent("worker"));
  await worker.evaluate("void setTimeout(close)");
}

/**
 * Keeps the page's calls from its workers, as if they were busy, and gives what lets them through.
 * With `from`, it begins at the first call whose message has that text. `window.held` lists them.
 */
export async function holdWorkers(page: Page, from = ""): Promise<() => Promise<void>> {
  const release = await page.evaluateHandle((from) => {
    const { postMessage } = Worker.prototype;
    const held: (() => void)[] = [];
    Object.assign(window, { held });
    Worker.prototype.postMessage = function (...values: unknown[]) {
      const send = () => Reflect.apply(postMessage, this, values);
      if (held.length > 0 || JSON.stringify(values).includes(from)) held.push(send);
      else send();
    };
    return () => {
      Worker.prototype.postMessage = postMessage;
      for (const send of held) send();
    };
  }, from);
  return () => release.evaluate((release) => release());
}
