import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Data, loadData, loadModel, type Model, train } from "netling";
import { beforeAll, expect, test } from "vitest";
import { root } from "../../tools/setup/paths.ts";
import { netlingIn, temporaryFolder } from "../support/command.ts";
import { refusal, sampleRows } from "../support/engine.ts";

const hostile = "<img src=x onerror=alert(1)>";
const secrets = ["Ann Smith", "Bo Jones", "1,234", "1234"];

/** Its notes quote a stray cell, one with quotation marks of its own, and how a number was read. */
const csv = [
  `id,a,${hostile},cost,side`,
  ...sampleRows(300).map(({ a, b, side }, at) => {
    const stray = { 5: "Ann Smith", 9: '"x"" Bo Jones ""y"' }[at];
    const cost = `"${at === 0 ? "1,234" : `2,${100 + ((at * 37) % 800)}`}"`;
    return [`person-${at}`, stray ?? a, b, cost, at % 7 ? side : "</table><script>"].join();
  }),
].join("\n");

/** The page as a reader sees it. */
function textOf(html: string): string {
  return html
    .replace(/<style>.*<\/style>/s, "")
    .replace(/<[^>]*>/g, " ")
    .replace(/&#(\d+);/g, (_, code) => String.fromCharCode(code))
    .replace(/\s+/g, " ");
}

function expectInert(html: string) {
  const tags = html.replace(/"[^"]*"/g, "").match(/<[^>]*>/g) ?? [];
  expect(tags.filter((tag) => /^<(script|link|iframe)| (src|href|on\w+)=/.test(tag))).toEqual([]);
  expect(html).not.toMatch(/url\(|@import/);
  expect(textOf(html)).not.toMatch(/undefined|NaN|\[object/);
  expect(html).not.toContain("NaN");
}

const folder = temporaryFolder();
let data: Data;
let model: Model;

beforeAll(async () => {
  data = await loadData(new File([csv], "<b>points.csv"));
  const trained = await train(data, { target: "side", effort: "quick", epochs: 10 }, { folds: 2 });
  model = await loadModel(await trained.save());
});

test("a saved model's report has every part, and users' text stays text", async () => {
  const html = await model.toHtml();
  expectInert(html);
  const text = textOf(html);
  const accuracy = `${(100 * (model.report.test?.accuracy ?? 0)).toFixed(1)}%`;
  const parts = [
    "<b>points.csv, 300 rows",
    "side, as one of 3 classes",
    "for the test",
    "Dense",
    `Accuracy ${accuracy} Guessing`,
    "Calibration",
    "Loss during training",
    `Along ${hostile}`,
    "Importance",
    "Deviation",
    "</table><script>",
  ];
  expect(parts.filter((part) => !text.includes(part))).toEqual([]);
  expect(html.match(/<li>/g)).toHaveLength(model.report.notes.length);
  expect(await model.summary()).toMatch(
    /Data: <b>points.csv, 300 rows\nTarget: "side".*\nNetwork: .*dense/,
  );
});

test("it holds cells and rows only on request", async () => {
  const found = (html: string) => secrets.filter((secret) => textOf(html).includes(secret));
  const plain = await model.toHtml();
  expect(found(plain)).toEqual([]);
  expect(textOf(plain)).toMatch(/"a" holds numbers.*"…" \(line 7\)/);
  expect(plain).not.toContain("Worst mistakes");
  expect(found(await model.toHtml({ cells: true }))).toEqual(secrets);

  const withRows = await model.toHtml({ rows: data });
  expectInert(withRows);
  expect(textOf(withRows)).toMatch(
    /Worst mistakes Row Actual Predicted .*? \d+ <\/table><script> (above|below) \(\d+%\)/,
  );
  expect((await refusal(model.toHtml({ rows: await loadData(sampleRows(20)) }))).path).toBe(
    "options.rows",
  );
  expect((await refusal(model.toHtml({ cells: "no" as never }))).path).toBe("options.cells");
});

test("every task has a report", async () => {
  const rows = sampleRows(200).map(({ a, b, sum }) => ({ a, b, sum, left: a < 0, low: b < 0 }));
  const brief = { effort: "quick", epochs: 3 } as const;
  const x = Float32Array.from({ length: 60 * 64 }, (_, at) => Math.sin(at) ** 2);
  const y = Int32Array.from({ length: 60 }, (_, row) => row % 2);
  const text = "the quick brown fox jumps over the lazy dog, and then it sleeps. ".repeat(100);
  const models: [Model, RegExp][] = [
    [
      await train(rows, { ...brief, target: "sum" }),
      /intervals cover [\d.]+% of the test rows.*Predicted against actual/,
    ],
    [await train(rows, { ...brief, target: ["sum", "a"] }), /Target R² RMSE MAE sum/],
    [await train(rows, { ...brief, target: "left" }), /ROC curve.*Positive class true/],
    [await train(rows, { ...brief, target: ["left", "low"] }), /Hamming loss.*Label Precision/],
    [await train({ x, y, shape: [8, 8, 1] }, brief), /test pictures.*Convolution/],
    [await train(rows, { task: "reconstruction", epochs: 3 }), /An autoencoder.*99 in 100/],
    [
      await train(
        { text },
        { task: "language", context: 8, epochs: 1, layers: [{ type: "embedding", units: 8 }] },
      ),
      /Perplexity.*Counting pairs/,
    ],
  ];
  for (const [one, expected] of models) {
    const html = await one.toHtml();
    expectInert(html);
    expect(textOf(html)).toMatch(expected);
    expect(html).not.toContain("<pre");
  }
  expect(await models.at(-1)?.[0].toHtml({ cells: true })).toContain("<pre");
});

test("so has a model file of version 1", async () => {
  const stored = join(root, "tests/reference/exports");
  const files = readdirSync(stored).filter((name) => name.endsWith(".safetensors"));
  expect(files.length).toBeGreaterThan(0);
  for (const name of files) expectInert(await (await loadModel(join(stored, name))).toHtml());
});

test("the command writes it after training and from a model, and never over another file of its own", async () => {
  const netling = netlingIn(folder);
  const read = (name: string) => readFileSync(join(folder, name), "utf8");
  writeFileSync(join(folder, "points.csv"), csv);
  const training = [
    "train",
    "points.csv",
    "--target",
    "side",
    "--effort",
    "quick",
    "--epochs",
    "3",
  ];
  await netling(...training, "--out", "model", "--report", "full.html", "--report-cells");
  await netling("export", "model", "--report", "plain.html");
  expect(textOf(read("full.html"))).toMatch(/trained on points.csv.*Worst mistakes.*Ann Smith/);
  expect(textOf(read("plain.html"))).not.toMatch(/Worst mistakes|Ann Smith/);
  for (const name of ["points.csv", "model"]) {
    expect((await netling(...training, "--out", "model", "--report", name)).status).toBe(1);
  }
});
