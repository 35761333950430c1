import axe from "axe-core";
import type { Page } from "playwright-core";

/** Waits for the page to be laid out, and for colours that are changing to have changed. */
const stillness = `(async () => {
  const roots = (root) =>
    [root, ...[...root.querySelectorAll("*")].flatMap(({ shadowRoot }) => shadowRoot ? roots(shadowRoot) : [])];
  for (let frames = 0; frames < 2; frames++) await new Promise(requestAnimationFrame);
  await Promise.allSettled(roots(document).flatMap((root) => root.getAnimations()).map(({ finished }) => finished));
})()`;

/** What axe-core finds on the page, shadow trees included: one line for each faulty element. */
export async function accessibilityFaults(page: Page): Promise<string[]> {
  await page.evaluate(axe.source);
  await page.evaluate(stillness);
  const { violations } = await page.evaluate<axe.AxeResults>("axe.run()");
  return violations.flatMap(({ id, nodes }) =>
    nodes.map((node) => `${id} at ${node.target}: ${node.failureSummary}`),
  );
}
