// The studio's saved work, in the two browsers besides Chromium.
import { expect, onTestFinished, test } from "vitest";
import { findBrowser } from "../../tools/setup/browsers.ts";
import { serve } from "../support/server.ts";
import { customers } from "../support/studio-page.ts";
import { openTab } from "../support/tabs.ts";

/** Waits for an element that has only this text, in any shadow tree. */
const find = `async (text, selector = "*") => {
  const all = (root) =>
    [...root.querySelectorAll("*")].flatMap((one) => [one, ...(one.shadowRoot ? all(one.shadowRoot) : [])]);
  for (const end = Date.now() + 30_000; Date.now() < end; await new Promise((go) => setTimeout(go, 100))) {
    const found = all(document).findLast((one) => one.matches(selector) && one.textContent.trim() === text);
    if (found) return found;
  }
  const said = all(document).filter((one) => one.matches("h1, h2, .message, .error"));
  throw new Error("No " + text + " among " + said.map((one) => one.textContent.trim()));
}`;

for (const browser of ["firefox", "webkit"] as const) {
  test.runIf(findBrowser(browser))(
    `a table and its run outlast a reload in ${browser}`,
    async () => {
      // The service worker's reload would cut off the scripts that drive the page.
      const site = await serve({ routes: { "service-worker.js": "throw new Error()" } });
      onTestFinished(site.close);
      const tab = await openTab(browser);
      onTestFinished(() => tab.close());
      const see = (text: string) => tab.evaluate(`(${find})("${text}").then(Boolean)`);
      const press = (text: string) =>
        tab.evaluate(`(${find})("${text}", "button").then((one) => one.click())`);

      const drop = () =>
        tab.evaluate(`dispatchEvent(Object.assign(new Event("drop"), { dataTransfer: {
      types: ["Files"], items: [], files: [new File([${JSON.stringify(customers())}], "customers.csv")],
    } }))`);

      await tab.open(site.url);
      await see("Ready");
      await drop();
      await see("Which column should it predict?");
      await press("renews");
      await see("How the rows are split");
      await press("Train");
      await see("Finished");
      await tab.evaluate('location.hash = "judge"');
      await see("In use");

      await tab.open(`${site.url}index.html#judge`);
      if (browser === "webkit") {
        // WebDriver gets a private window, in which WebKit stores everything but files.
        await see("The browser could not keep this data");
        await drop();
        await see("Finished");
        await tab.evaluate('location.hash = "judge"');
      }
      await see("In use");
      expect(await see("Scores on 80 rows that played no part in training.")).toBe(true);
    },
  );
}
