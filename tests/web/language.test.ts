// Language models through the API and the command, and in PyTorch and ONNX Runtime.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { createRun, engineInfo, loadData, type Model, plan, type Recipe, train } from "netling";
import { InferenceSession, Tensor } from "onnxruntime-web";
import { afterAll, expect, test } from "vitest";
import { distDir, root } from "../../tools/setup/paths.ts";
import { netlingIn, temporaryFolder } from "../support/command.ts";
import { refusal, runScript } from "../support/engine.ts";
import { metadataOf } from "../support/onnx.ts";
import { startPython } from "../support/python.ts";

const python = await startPython();
afterAll(python.stop);
const folder = temporaryFolder();

const names = readFileSync(join(distDir, "data/names.txt"), "utf8").split("\n");
const someNames = names.filter((_, at) => at % 200 === 0 && names[at]);
const book = gunzipSync(readFileSync(join(distDir, "data/moby-dick.txt.gz"))).toString();
const prose = book.slice(50_000, 53_000);
const text = `Ünïcödé 猫 🐈. ${prose}`;

const embedding = { type: "embedding", units: 8 } as const;
const networks = {
  default: undefined,
  nanoGPT: [
    embedding,
    { type: "positions" },
    { type: "transformer", heads: 2, rotary: false, bias: false },
    { type: "layerNorm", bias: false },
    { type: "dense", units: 2, activation: "softmax", tied: true, bias: false },
  ],
  recurrent: [embedding, { type: "lookBack" }, { type: "lstm", units: 6 }],
} satisfies Record<string, Recipe["layers"]>;

async function nextAfter(model: Model, prompt: string) {
  const each = await model.nextCharacter(prompt);
  return Object.fromEntries(
    each.map(({ character, probability }) => [character, expect.closeTo(probability, 4)]),
  );
}

test.each(Object.entries(networks))("the %s network exports to both formats", async (_, layers) => {
  const model = await train({ text }, { ...(layers && { layers }), context: 12, epochs: 1 });
  const prompts = ["", "猫 🐈§", "A prompt that is longer than the context"];
  const expected = await Promise.all(prompts.map((prompt) => nextAfter(model, prompt)));
  expect(await python.predict(model, [prompts])).toEqual([
    expected.map((probabilities) => ({ probabilities })),
  ]);
  const loaded = 'load("model.safetensors")';
  expect(await python.evaluate(model, `generate(*${loaded}, "The", 8, temperature=0)`)).toBe(
    await model.generate("The", { length: 8, temperature: 0 }),
  );

  const onnx = await model.toOnnx();
  const alphabet: string[] = JSON.parse(metadataOf(onnx).alphabet ?? "");
  const indices = [..."猫 🐈"].map((character) => BigInt(alphabet.indexOf(character)));
  const session = await InferenceSession.create(onnx);
  const { probabilities } = await session.run({ indices: new Tensor("int64", indices, [1, 3]) });
  expect(probabilities?.dims).toEqual([1, 3, alphabet.length]);
  const last = probabilities?.data.slice(-alphabet.length) ?? [];
  expect(Object.fromEntries(alphabet.map((each, at) => [each, last[at]]))).toEqual(expected[1]);
});

/** Python for the mean loss of predicting all but the first character of each of these texts. */
function lossOver(windows: string[], model: Model): string {
  const alphabet = model.signature.alphabet ?? [];
  const rows = windows.map((window) => [...window].map((each) => alphabet.indexOf(each)));
  return `torch.cat([F.nll_loss(network(torch.tensor([row[:-1]]))[0].log(), torch.tensor(row[1:]),
    reduction="none") for row in ${JSON.stringify(rows)}]).mean()`;
}

test("the validation loss is PyTorch's over the last tenth, in consecutive windows", async () => {
  const model = await train({ text }, { context: 16, epochs: 1 });
  const characters = [...text];
  const tenth = characters.slice(Math.floor(0.9 * characters.length) - 1);
  const windows = Array.from({ length: Math.ceil((tenth.length - 1) / 16) }, (_, at) =>
    tenth.slice(16 * at, 16 * at + 17).join(""),
  );
  const loss = await python.evaluate(model, `${lossOver(windows, model)}.item()`);
  expect(model.report.validation?.loss).toBeCloseTo(loss as number, 4);
});

test("twenty steps on items of different lengths end where PyTorch's do", async () => {
  const items = someNames.slice(0, 8);
  const after = (epochs: number) =>
    train(
      { text: items.join("\n") },
      {
        ...{ list: true, split: { validation: 0 }, batchSize: "all", epochs },
        layers: networks.nanoGPT,
        optimizer: { type: "sgd", learningRate: 0.1 },
      },
    );
  const [first, last] = [await after(1), await after(21)];
  const windows = items.map((item) => `\n${item}\n`);
  const loss = lossOver(windows, first);
  const losses = await python.evaluate(
    first,
    `[(sgd.zero_grad(), (loss := ${loss}).backward(), sgd.step(), loss.item())[-1]
      for sgd in [torch.optim.SGD(network.parameters(), 0.1)] * 21]`,
  );
  expect(last.report.train.loss).toBeLessThan(first.report.train.loss - 0.5);
  expect(last.report.train.loss).toBeCloseTo((losses as number[])[20] as number, 4);
});

test("text comes in pieces, and stops when it is cancelled", async () => {
  const model = await train({ text }, { layers: networks.nanoGPT, epochs: 1 });
  const pieces: string[] = [];
  const onText = (piece: string) => void pieces.push(piece);
  const written = await model.generate("The", { length: 300, seed: 1, onText });
  expect([...written]).toHaveLength(300);
  expect(pieces.join("")).toBe(written);

  const stop = new AbortController();
  const endless = { length: 10_000_000, onText: () => stop.abort(), signal: stop.signal };
  expect((await refusal(model.generate("", endless))).code).toBe("aborted");
  expect(await model.generate("The", { length: 300, seed: 1 })).toBe(written);
  expect((await refusal(model.generate("", { topK: 0 }))).path).toBe("options.topK");
});

test("the defaults beat counting pairs on a short text, and own up to reciting a refrain", async () => {
  const { report } = await train({ text }, { effort: "quick" });
  expect(report.validation?.loss).toBeLessThan(report.validation?.counting?.pairs.loss ?? 0);
  expect(report.recited).toBeLessThan(0.1);
  const refrain = await train({ text: `${prose.slice(0, 99)}\n`.repeat(30) }, {});
  expect(refrain.report.notes.join()).toMatch(/recites/);
});

test("the work of an effort does not grow with a long text, or with its alphabet", async () => {
  const signs = Array.from({ length: 900_000 }, (_, at) =>
    String.fromCodePoint(0x4e00 + (at % 3000)),
  );
  const [usual, wide] = [await plan({ text: book }, {}), await plan({ text: signs.join("") }, {})];
  const long = await plan({ text: book.repeat(10) }, {});
  for (const other of [wide, long]) expect(other.work / usual.work).toBeCloseTo(1, 0);
});

test("ten times the text takes little more memory than its own bytes", async () => {
  const bytesFor = async (text: string) => {
    const before = (await engineInfo()).usedBytes;
    const run = await createRun({ text }, { effort: "quick" });
    await run.step(1);
    return { run, bytes: (await engineInfo()).usedBytes - before };
  };
  const [once, tenTimes] = [await bytesFor(book), await bytesFor(book.repeat(10))];
  expect(once.bytes).toBeGreaterThan(book.length);
  expect(tenTimes.bytes - once.bytes).toBeLessThan(1.4 * 9 * Buffer.byteLength(book));
  for (const { run } of [once, tenTimes]) run.dispose();
});

test("a table's column can be the list, and task language reads any file as text", async () => {
  const recipe: Recipe = { task: "language", layers: [embedding], epochs: 1 };
  const rows = someNames.map((name, id) => ({ id, name }));
  expect((await train(rows, { ...recipe, target: "name" })).signature.list).toBe(true);
  const file = new Blob(["a,b\n1,2\n3,4\n"]);
  expect((await loadData(file)).kind).toBe("table");
  expect((await train(file, recipe)).signature.alphabet).toEqual([..."\n,1234ab"]);
});

test("the examples of docs/language.md run", async () => {
  const page = readFileSync(join(root, "docs/language.md"), "utf8");
  writeFileSync(join(folder, "book.txt"), text);
  writeFileSync(join(folder, "names.txt"), someNames.join("\n"));
  const program = [...page.matchAll(/^```js\n(.*?)^```$/gms)].map(([, code]) => code).join("\n");
  expect(await runScript(program, { cwd: folder })).toMatch(/probability/);

  const printed: string[] = [];
  for (const [line, words = ""] of page.matchAll(/^netling (.*)$/gm)) {
    const { status, stdout, stderr } = await netlingIn(folder)(...words.split(" "));
    expect(status, `${line}\n${stderr}`).toBe(0);
    printed.push(stdout);
  }
  expect(printed[0]).toMatch(/counting pairs/);
  expect(printed[1]).toMatch(/^The.{200}\n$/su);
  expect(printed[3]).toMatch(/^(ma.*\n){5}$/);
});
