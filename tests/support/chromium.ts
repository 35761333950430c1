import { type Browser, chromium, type Page } from "playwright-core";
import { findBrowser } from "../../tools/setup/browsers.ts";

/** A headless Chromium that makes no requests of its own. */
export function launchChromium(): Promise<Browser> {
  return chromium.launch({
    executablePath: findBrowser("chromium"),
    args: [
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-quic",
      "--disable-sync",
    ],
  });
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
export async function endWorker(page: Page): Promise<void> {
  await page.workers()[0]?.evaluate("void setTimeout(close)");
}
