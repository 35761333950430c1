// Mistakes that a page can run with, and downloads that go wrong. trainer.test.ts has those that stop it.
import { readdirSync } from "node:fs";
import type { ServerResponse } from "node:http";
import type { Page } from "playwright-core";
import { expect, onTestFinished, test } from "vitest";
import { distDir } from "../../../tools/setup/paths.ts";
import { drawn, idle, ready, tags, trained, usePages } from "./harness.ts";

const { open, site } = usePages();

const trainer = (attributes: string, children = "") =>
  `<netling-trainer ${attributes}>${children}</netling-trainer>`;
const xor = (attributes = "", children = "") =>
  trainer(`preset="xor" pace="full" autostart ${attributes}`, children);
const json = (text: string) => `<script type="application/json">${text}</script>`;
const seven = json('{ "epochs": 7 }');
const table = "x,y\n1,no\n2,no\n8,yes\n9,yes\n";
const tall = { viewport: { width: 900, height: 16_000 } };

function sections(pages: string[]): string {
  return pages.map((html) => `<section>${html}</section>`).join("");
}

async function alerts(page: Page, section?: number): Promise<string> {
  const within = section === undefined ? page : page.locator("section").nth(section);
  return (await within.getByRole("alert").allInnerTexts()).join("\n");
}

/** Answers for the chunk of that name in its place, until the test ends. */
function replaceChunk(name: string, answer: (response: ServerResponse) => void): string {
  const file = readdirSync(distDir).find((file) => file.startsWith(`netling-${name}-`)) ?? "";
  site().routes[file] = answer;
  onTestFinished(() => void delete site().routes[file]);
  return file;
}

/** Makes waits of ten seconds or more a hundred times shorter. */
function hurry(): void {
  const { setTimeout } = window;
  Reflect.set(window, "setTimeout", (then: () => void, delay = 0, ...values: unknown[]) =>
    setTimeout(then, delay >= 10_000 ? delay / 100 : delay, ...values),
  );
}

test("a recipe or data in a wrapper, or after a self-closed view, is used", async () => {
  const pages = [
    xor("", `<div><p>${seven}</p></div>`),
    xor("", `<netling-controls />${seven}`),
    xor("", `<div>${tags("curves")}<script type="module"></script>${seven}</div>`),
    trainer('target="y" autostart', `<p><script type="text/csv">${table}</script>${seven}</p>`),
  ];
  const page = await open(sections(pages));
  await trained(page, pages.length);
  expect(await page.evaluate(() => window.reports.map(({ epochs }) => epochs))).toEqual([
    7, 7, 7, 7,
  ]);
  expect(await alerts(page)).toBe("");
});

test("a page with a slip still trains, with the message beside it", async () => {
  const controls = tags("controls");
  const slips: [string, RegExp][] = [
    [xor("autostrat"), /no attribute "autostrat". Did you mean "autostart"/],
    [xor('data_seed="2"'), /Did you mean "data-seed"/],
    [xor('epochs="5"'), /no attribute "epochs".*recipe/],
    [xor('dataset="iris.csv" views=""'), /no attribute "dataset"/],
    [xor('learning-rate="1"'), /no attribute "learning-rate"/],
    [xor("", tags('curves shwo="loss"')), /<netling-curves> has no attribute "shwo".*"show"/],
    [xor('views="curves"', controls), /views attribute has no effect/],
    [xor('controls="play"', controls), /controls attribute has no effect.*show/],
    [xor('controls="play" views="curves"'), /controls attribute has no effect/],
    [xor('noise="0.5" views=""'), /noise attribute has no effect/],
    [xor('date-order="dmy" labels="a.idx" views=""'), /labels attr.*\n.*date-order attr/],
    [xor("", tags('curves show="score" log')), /log attribute has no effect/],
    [xor("", tags('curves theme="blue"')), /"light" or "dark"/],
    [trainer('preset="penguins" autostart', seven + tags("boundary editable")), /two inputs/],
    [xor('views=""', '{ "epochs": 7 }'), /“{ "epochs": 7 }” is not read.*application\/json/],
    [xor("", `<p>{ “epochs”:<br>7 }</p>${controls}`), /is not read.*application\/json/],
    [xor('views=""', table), /is not read.*text\/csv/],
    [xor('views=""', '<div><script type="text/json">{ "epochs": 7 }</script></div>'), /not read/],
    [xor('views=""', `${seven}<div>${seven}</div>`), /already has its recipe/],
    [trainer('preset="xor" pace="full" views="" autostart="false"'), /"false" turns autostart on/],
    [xor("", tags('curves log="no"')), /"no" turns log on/],
    [xor("", "<netling-controls /><netling-curves />"), /does not close a tag/],
    [xor("", controls + tags("curve")), /<netling-curve> is not.*<netling-curves>/],
    [xor('views=""') + tags("netwrok"), /Did you mean <netling-network>/],
    [xor('views=""') + tags("pie"), /<netling-pie> is not.*Choose from/],
    [`${xor('views=""')}<netlign-trainer>Fallback</netlign-trainer>`, /<netling-trainer>\?/],
    [`${xor('views=""')}<netling_curves></netling_curves>`, /<netling-curves>\?/],
    [`${xor('id="a" views=""')}<netling-controls for="a">${seven}</netling-controls>`, /Move it/],
    [xor("", tags('folds k="2.5"')), /k attribute must be a whole number/],
    [xor("", tags('weights count="2.5"')), /count.*whole number/],
    [xor("", tags('form values=\'{"x": "one"}\'')), /gives x "one".*needs a number/],
    [xor("", tags("form values='{\"x\": [1]}'")), /gives x \[1\]/],
    [xor("", tags('form values="5"')), /must be a JSON object/],
  ];
  const page = await open(sections(slips.map(([html]) => html)), tall);
  await trained(page, slips.length);
  for (const [index, [html, message]] of slips.entries())
    await expect.poll(() => alerts(page, index), { message: html }).toMatch(message);
  const swallowed = page.locator("netling-controls netling-curves canvas");
  expect(await swallowed.first().isVisible()).toBe(true);
});

test("other people's attributes, elements and prose are left alone, until a script errs", async () => {
  const attributes = `id="t" class="a" style="margin:0" title="t" lang="en" dir="ltr" role="group"
    tabindex="-1" translate="no" itemprop="x" aria-label="XOR" data-preset="a" data-v-1f3 onclick=""
    v-cloak :pace="p" @netling-done="f" x-data x-on:click.prevent="f" hx-get="/" ng-version="1"
    [views]="v" (click)="f()" #ref *ngIf="a" client:load key="1" markdown="0" className="a"`;
  const prose = `<p>{{ caption }} [1] In 2024, 3 networks, and no more.</p>
    <div>${tags('controls data-astro-cid-x plain=""', 'curves log="true" _ngcontent-c1 appGlow')}
    <pre>{ "epochs": 7 }</pre><script type="application/ld+json">{ "name": "XOR" }</script></div>`;
  const page = await open(
    `${xor(attributes, prose)}<netling-demo></netling-demo><net-chart></net-chart>`,
  );
  await page.getByRole("alert").waitFor();
  await page.evaluate(() => customElements.define("netling-demo", class extends HTMLElement {}));
  await trained(page);
  await expect.poll(() => alerts(page)).toBe("");

  await page.locator("#t").evaluate((tag) => tag.setAttribute("sede", "2"));
  await expect.poll(() => alerts(page)).toContain('Did you mean "seed"?');
  await page.locator("#t").evaluate((tag) => tag.removeAttribute("sede"));
  await expect.poll(() => alerts(page)).toBe("");
  expect(await page.evaluate(() => window.reports.length)).toBe(1);
});

test("the two-line embed does not download the checks", async () => {
  const page = await open(xor());
  await trained(page);
  const checks = () => site().requests.filter((path) => path.startsWith("netling-check-"));
  expect(checks()).toEqual([]);
  await page.locator("netling-trainer").evaluate((tag) => tag.setAttribute("epochs", "5"));
  await page.getByRole("alert").waitFor();
  expect(checks()).toHaveLength(1);
});

test.each(["autostart", ""])(
  "a download that does not answer is named, and can be tried again (%s)",
  async (autostart) => {
    site().routes["silent.csv"] = () => {};
    const page = await open(trainer(`data="silent.csv" target="y" ${autostart}`, seven), {
      before: hurry,
    });
    await page.getByText("Still waiting for silent.csv").waitFor();
    site().routes["silent.csv"] = table;
    await page.getByRole("button", { name: "Try again" }).click();
    expect((await trained(page)).labels).toEqual(["no", "yes"]);
    await drawn(page);
  },
);

test("a download that stops halfway is named, and still used if it goes on", async () => {
  let finish = () => {};
  site().routes["slow.csv"] = (response) => {
    response.write(table.slice(0, 10));
    finish = () => response.end(table.slice(10));
  };
  const page = await open(trainer('data="slow.csv" target="y" autostart', seven), {
    before: hurry,
  });
  await page.getByText("Still waiting for slow.csv").waitFor();
  await expect.poll(() => site().requests).toContain("slow.csv");
  finish();
  await trained(page);
  await drawn(page);
});

test("an engine that does not come is not blamed on the data", async () => {
  site().routes["engine/worker.js"] = () => {};
  onTestFinished(() => void delete site().routes["engine/worker.js"]);
  const page = await open(trainer('data="data/penguins.csv" target="species" autostart'), {
    before: hurry,
  });
  await expect.poll(() => alerts(page)).toMatch(/Still waiting for Netling's engine.*reload/);
});

test.each([
  ["register", "fails", /Netling could not be loaded/],
  ["register", "hangs", /Still waiting for Netling's files/],
  ["stepper", "fails", /This view could not be downloaded/],
  ["stepper", "hangs", /Still waiting for this view/],
])("the chunk %s says so in place when it %s", async (name, how, message) => {
  replaceChunk(name, (response) => how === "fails" && response.writeHead(404).end());
  const page = await open(xor("", "<netling-stepper>\n</netling-stepper>"), { before: hurry });
  await expect.poll(() => alerts(page)).toMatch(message);
  if (name === "stepper") await trained(page);
});

test("a correct page says nothing when its checks cannot be downloaded", async () => {
  const file = replaceChunk("check", (response) => response.writeHead(404).end());
  const page = await open(xor("", seven));
  await ready(page);
  await expect.poll(() => site().requests).toContain(file);
  await idle(page);
  expect(await alerts(page)).toBe("");
});
