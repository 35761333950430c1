import { readFileSync } from "node:fs";
import { loadPreset, train } from "netling";
import { beforeAll, expect, test } from "vitest";
import { viewNames } from "../../../web/elements/views.ts";
import { drawn, idle, ready, tags, trained, upToDate, usePages } from "./harness.ts";

const { open, site } = usePages();

const trainer = (attributes: string, children = "") =>
  `<netling-trainer ${attributes}>${children}</netling-trainer>`;
const json = (text: string) => `<script type="application/json">${text}</script>`;

beforeAll(async () => {
  const { data, recipe } = await loadPreset("penguins");
  const bytes = await (await train(data, recipe)).save();
  site().routes["penguins.safetensors"] = (response) => response.end(bytes);
});

const manual = readFileSync(new URL("../../../docs/tags.md", import.meta.url), "utf8");
const examples = [...manual.matchAll(/```html\n(.*?)```/gs)].map((match) => match[1] ?? "");

test.each(examples)("the manual's example %# works", async (example) => {
  const page = await open(example);
  if (/autostart|\.play\(\)/.test(example)) await trained(page);
  if (example.includes("run.start()")) await page.getByText("Finished").waitFor();
  await drawn(page);
  if (example.includes("<output"))
    expect(Number(await page.locator("output").innerText())).toBeGreaterThan(0.9);
});

test("every tag in the manual exists, and the manual names all their attributes", async () => {
  const views = [
    ...new Set(manual.match(/(?<=^\| `netling-)[\w-]+(?=` \| [A-Z].*\|.*\|$)/gm)),
  ].filter((name) => !["ready", "done", "error"].includes(name));
  expect(views.toSorted()).toEqual(viewNames.toSorted());
  const page = await open(trainer('preset="xor"', tags(...views)));
  const attributes = await page.evaluate(
    async (names) => {
      const classes = await Promise.all(
        names.map((name) => customElements.whenDefined(`netling-${name}`)),
      );
      return classes.flatMap((element): string[] => Reflect.get(element, "observedAttributes"));
    },
    ["trainer", ...views],
  );
  expect(attributes.filter((name) => !manual.includes(`\`${name}\``))).toEqual([]);
});

test("an author's mistakes show in place, and leave the other trainers working", async () => {
  const mistakes: [string, RegExp][] = [
    [trainer(""), /nothing to learn from/],
    [trainer('preset="xro"'), /no "xro".*xor/],
    [trainer('preset="xor" pace="fast"'), /pace attribute must be a number/],
    [trainer('preset="xor" views="curve"'), /no "curve".*curves/],
    [trainer('preset="xor" controls="play stop"'), /no "stop".*step/],
    [trainer('preset="xor"', tags("curve")), /<netling-curve> is not a view/],
    [trainer('preset="xor"', json('{ "epochs": 5, }')), /not valid JSON/],
    [trainer('preset="xor"', json('{ "epoch": 5 }')), /epoch.*epochs/],
    [
      trainer('preset="xor"', '<script type="text/yaml">epochs: 5</script>'),
      /type="application\/json"/,
    ],
    [trainer('preset="penguins" target="specie"'), /specie.*species/],
    [trainer('preset="penguins"', tags('boundary x="beak"')), /no "beak".*bill_length_mm/],
    [
      trainer('preset="penguins"', tags('form values=\'{"island": "Capri"}\'')),
      /no "Capri".*Biscoe/,
    ],
    [trainer('preset="penguins"', tags('scores rows="all"')), /no "all".*train, validation, test/],
    [trainer('data="missing.csv" target="y"'), /missing\.csv.*404/],
    [trainer('model="page.html"'), /model/],
    [trainer('model="penguins.safetensors" preset="xor"'), /not both/],
    [tags('curves for="nobody"'), /no <netling-trainer> has that id/],
    [tags("form"), /inside a <netling-trainer>/],
  ];
  const page = await open(
    mistakes.map(([html]) => `<section>${html}</section>`).join("") +
      trainer('preset="xor" pace="full" autostart'),
    { viewport: { width: 900, height: 5000 } },
  );
  for (const [index, [html, message]] of mistakes.entries()) {
    expect(await page.locator("section").nth(index).getByRole("alert").innerText(), html).toMatch(
      message,
    );
  }
  await page.waitForFunction(() => window.reports.length === 1);
  const codes = await page.evaluate(() => window.failures.map(({ code }) => code));
  expect(codes).toEqual(
    expect.arrayContaining([
      "bad-argument",
      "bad-recipe",
      "unknown-column",
      "download-failed",
      "bad-model",
    ]),
  );
});

test("mending a mistake, or trying a failed download again, starts the trainer", async () => {
  const page = await open(
    trainer('preset="xro" pace="full" autostart') + trainer('data="late.csv" target="y"'),
  );
  await page.getByRole("button", { name: "Try again" }).waitFor();
  await page.evaluate(() => window.failures.splice(0));
  await page
    .locator("netling-trainer")
    .first()
    .evaluate((element) => element.setAttribute("preset", "xor"));
  await trained(page);
  site().routes["late.csv"] = "x,y\n1,no\n2,no\n8,yes\n9,yes\n";
  await page.getByRole("button", { name: "Try again" }).click();
  expect((await trained(page, 2)).labels).toEqual(["no", "yes"]);
  expect(await page.getByRole("alert").count()).toBe(0);
});

test("a run that diverges says what to try", async () => {
  const recipe = {
    layers: [{ type: "dense", units: 1, activation: "linear" }],
    optimizer: { type: "sgd", learningRate: 1e6 },
  };
  const page = await open(
    trainer('preset="surface" pace="full" autostart', json(JSON.stringify(recipe))),
  );
  await page.waitForFunction(() => window.failures.length > 0);
  await expect.poll(() => page.locator(":not(:defined)").count()).toBe(0);
  await idle(page);
  expect(await page.getByRole("alert").innerText()).toMatch(/learning ?rate/i);
  expect(await page.evaluate(() => window.failures.map(({ code }) => code))).toEqual(["diverged"]);
});

test("a large file at an address waits for the reader", async () => {
  const table = `x,y\n${Array.from({ length: 120_000 }, (_, row) => `${row % 1000}.25,${row % 1000 > 500 ? "yes" : "no"}`).join("\n")}`;
  const methods: unknown[] = [];
  site().routes["large.csv"] = (response) => {
    methods.push(response.req.method);
    response.writeHead(200, { "Content-Length": table.length }).end(table);
  };
  const page = await open(
    trainer('data="large.csv" target="y"', json('{ "epochs": 1 }') + tags("controls")),
  );
  const start = page.getByRole("button", { name: /Download 1\.\d+ MB and train/ });
  await start.waitFor();
  expect(methods).toEqual(["HEAD"]);
  await start.click();
  expect((await trained(page)).test?.accuracy).toBeGreaterThan(0.9);
});

test("a second trainer stops offering a download that the first has made", async () => {
  const page = await open(
    ["mnist", "mnist-cnn"].map((name) => trainer(`preset="${name}"`)).join(""),
  );
  const offers = page.getByRole("button", { name: "Download 11.5 MB and train" });
  await expect.poll(() => offers.count()).toBe(2);
  await offers.first().click();
  await page.getByRole("button", { name: "Start", exact: true }).waitFor();
  expect(await offers.count()).toBe(0);
});

test("a saved model answers without training", async () => {
  const page = await open(trainer('model="penguins.safetensors"'));
  const answer = page.locator("netling-form .figure strong");
  const measure = async (values: Record<string, string>) => {
    for (const [name, value] of Object.entries(values)) await page.getByLabel(name).fill(value);
  };
  await measure({
    bill_length_mm: "48",
    bill_depth_mm: "14.5",
    flipper_length_mm: "222",
    body_mass_g: "5400",
  });
  await expect.poll(() => answer.innerText()).toBe("Gentoo");
  await measure({
    bill_length_mm: "36",
    bill_depth_mm: "19",
    flipper_length_mm: "185",
    body_mass_g: "3500",
  });
  await expect.poll(() => answer.innerText()).toBe("Adelie");
  expect(await page.locator("netling-controls").count()).toBe(0);
});

test("attributes choose a workbook's sheet and a text's encoding", async () => {
  const files = {
    "garden.xlsx": readFileSync(new URL("../../web/fixtures/garden.xlsx", import.meta.url)),
    "towns.csv": Buffer.from("\xb3\xb9ka,pay\n1,2\n3,5\n4,9\n", "latin1"),
  };
  for (const [name, bytes] of Object.entries(files)) {
    site().routes[name] = (response) => response.end(bytes);
  }
  for (const [attributes, column] of [
    ['data="garden.xlsx" sheet="Shifts"', "who"],
    ['data="towns.csv" encoding="windows-1250"', "łąka"],
  ]) {
    const page = await open(trainer(`${attributes} target="pay"`, tags("controls")));
    await ready(page);
    expect(await page.evaluate(() => window.run().data.columns[0]?.name)).toBe(column);
  }
});

test("an attribute lists the cells that count as missing", async () => {
  site().routes["gaps.csv"] = (response) => response.end("depth,pay\n1,2\n-999,5\n4,9\n0,3\n");
  const page = await open(
    trainer('data="gaps.csv" missing="-999, 0" target="pay"', tags("controls")),
  );
  await ready(page);
  expect(await page.evaluate(() => window.run().data.columns[0]?.missing)).toBe(2);
});

test("the reader's file replaces the data, and one that does not fit loses nothing", async () => {
  const page = await open(trainer('preset="xor" pace="full" autostart', tags("file", "controls")));
  await trained(page);
  const choose = (name: string, text: string) =>
    page
      .locator("input[type=file]")
      .setInputFiles({ name, mimeType: "text/csv", buffer: Buffer.from(text) });
  await choose("other.csv", "a,b\n1,2\n3,4\n");
  expect(await page.getByRole("alert").innerText()).toMatch(/label/);
  expect(await page.evaluate(() => window.run().progress.state)).toBe("done");

  await choose("mine.csv", "x,y,label\n0,0,0\n0,1,1\n1,0,1\n1,1,1\n2,2,1\n");
  await page.getByText("Using mine.csv, with 5 rows.").waitFor();
  await page.getByRole("button", { name: "Train" }).click();
  expect((await trained(page, 2)).rows.train).toBe(5);
  await page.getByRole("button", { name: "Back to the page's data" }).click();
  await expect.poll(() => page.evaluate(() => window.run().data.rows)).toBe(4);
});

test("column names and cells stay text in every view", async () => {
  const markup = (name: string) => `<img src=${name} onerror=alert(1)>`;
  const rows = Array.from({ length: 60 }, (_, row) => [
    row % 7,
    row % 5,
    markup(`c${row % 2}`),
    markup(`l${Number(row % 7 > 3)}`),
  ]);
  site().routes["markup.csv"] = [["a", "b", "c", "t"].map(markup), ...rows].join("\n");
  const views = "network boundary stepper scores confusion roc predictions form weights columns";
  const page = await open(
    trainer(`data="markup.csv" target="${markup("t")}" views="${views}" autostart`),
    { viewport: { width: 900, height: 5000 } },
  );
  await trained(page);
  await upToDate(page);
  await page.locator("button.cell").first().click();
  await page.locator("netling-confusion .examples").waitFor();
  expect(await page.locator("img").count()).toBe(0);
  for (const view of views.split(" ")) {
    expect(await page.locator(`netling-${view} .frame`).textContent(), view).toContain(
      "onerror=alert(1)>",
    );
  }
});

test("a view may come before its trainer, or long after it", async () => {
  const page = await open(tags('network for="late"'));
  await page.getByRole("alert").waitFor();
  const add = (html: string) =>
    page.evaluate((html) => document.body.insertAdjacentHTML("beforeend", html), html);
  await add(trainer('id="late" preset="xor" views=""'));
  await ready(page);
  await page.getByText("17 parameters").waitFor();
  await add(tags('stepper for="late"'));
  await page.getByText("One example").waitFor();
});
