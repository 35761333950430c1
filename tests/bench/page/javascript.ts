// Runs in the page: each feature through the JavaScript API.
import {
  createRun,
  crossValidate,
  engineInfo,
  loadData,
  loadModel,
  plan,
  search,
  train,
} from "netling";
import { charactersToWrite, defaults, fiveEpochs, formats, wantedTasks } from "../features/jobs.ts";
import { type Job, stopwatch, type Times } from "../features/stopwatch.ts";

export async function times({ folder, match }: Job): Promise<Times> {
  const { times, wants, need, time } = stopwatch(match);
  const get = (name: string) => fetch(`${folder}/${name}`);
  const download = async (name: string) => new File([await (await get(name)).arrayBuffer()], name);

  await need("start", engineInfo);
  for (const [format, [name, labels]] of Object.entries(formats)) {
    if (!wants(`read ${format}`)) continue;
    const file = await download(name);
    const source = labels ? { images: file, labels: await download(labels) } : file;
    (await need(`read ${format}`, () => loadData(source))).dispose();
  }
  const rows = await (await get("table.json")).json();
  const data = await need("read row objects", () => loadData(rows));

  await time("plan", () => plan(data, defaults));
  const run = await need("encode and build", () =>
    createRun(data, { ...fiveEpochs, split: { validation: 0.2 } }),
  );
  await time("train, defaults", () => train(data, defaults));
  const model = await need("train, 5 epochs", () => train(data, fiveEpochs));
  await run.step(100);
  await time("evaluate", () => run.scores("train"));
  await time("importance", () => run.importance());
  await time("learn 500", () => run.learn(rows.slice(0, 500)));
  await time("go on, 5 epochs", () => train(data, fiveEpochs, { from: model }));
  await time("5 folds", () => crossValidate(data, fiveEpochs, { folds: 5 }));
  await time("search", () => search(data, fiveEpochs));

  const [many, file] = [await (await get("100000.json")).json(), await download("table.csv")];
  await time("predict one", () => model.predict(rows.slice(0, 1)));
  await time("predict 100,000", () => model.predict(many));
  await time("predict all", () => model.predict(data));
  await time("score a file", () => model.score(file));
  await time("explain one", () => model.explain(rows.slice(0, 1)));
  await time("explain 100", () => model.explain(rows.slice(0, 100)));
  const bytes = await need("save", () => model.save());
  await time("load", () => loadModel(bytes));
  await time("export ONNX", () => model.toOnnx());
  await time("export PyTorch", () => model.toPyTorch());

  for (const { file, recipe, writes, names } of wantedTasks(wants)) {
    const source = await download(file);
    const model = await need(names.train, () => train(source, recipe));
    await time<unknown>(names.answer, () =>
      writes ? model.generate("", { length: charactersToWrite }) : model.score(source),
    );
    await time(names.report, () => model.toHtml());
    model.dispose();
  }
  return times;
}
