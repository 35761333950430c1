import { messageOf, NetlingError } from "../errors.ts";
import type { Bytes } from "../protocol.ts";
import { readOptionNames } from "../read-options.ts";
import type { FileSource } from "../types/data.ts";
import type { Model } from "../types/model.ts";
import type { HeldModel } from "../worker/predictor.ts";
import { checkOptions, memberIn } from "./arguments.ts";
import { withRows } from "./data.ts";
import { homeWorker } from "./engine.ts";
import { languageQuestions } from "./language.ts";
import { bytesOf } from "./origin.ts";
import { questions } from "./predictor.ts";
import { type Caller, Resource, type Session } from "./resource.ts";

type ModelDescription = Pick<Model, "recipe" | "signature" | "report">;

function missingPart(error: unknown): never {
  throw new NetlingError("download-failed", `Cannot load a part of Netling: ${messageOf(error)}`);
}

/**
 * A model whose file stays on this thread, where no crash of a worker can reach it. With its
 * description at hand, a worker builds the network only when it is first asked something.
 */
export async function modelOf(file: Bytes, known?: ModelDescription): Promise<Model> {
  const resource = new Resource("model", async () => file);
  const { call } = resource;
  const session: Session<HeldModel> = (work) => resource.session(work);
  const description = known ?? (await resource.on(await homeWorker()));
  const edit = (change: (call: Caller<HeldModel>) => Promise<void>) =>
    session(async (call) => {
      await change(call);
      const edited = await call("pack");
      file = edited.file;
      Object.assign(model, edited.description); // Its report now notes that the scores are old.
    });

  const model: Model = {
    ...description,
    ...questions(session),
    ...languageQuestions(session),
    setWeight: (from, to, weight, options) =>
      edit((call) => call("setWeight", from, to, weight, memberIn(options))),
    setBias: (neuron, bias, options) =>
      edit((call) => call("setBias", neuron, bias, memberIn(options))),
    summary: () => call("summary"),
    async toHtml(options = {}) {
      const { htmlReport } = await import("./html-report.ts").catch(missingPart);
      return htmlReport(model, session, options);
    },
    async score(source, options = {}) {
      const { interval, ...read } = checkOptions(options, [...readOptionNames, "interval"]);
      return session((call) => withRows(source, read, (rows) => call("score", rows, interval)));
    },
    save: () => call("save"),
    async local() {
      const [saved, { openLocal }] = await Promise.all([
        call("save"),
        import("./local.ts").catch(missingPart),
      ]);
      return openLocal(saved);
    },
    async toOnnx() {
      const [parts, exporter] = await Promise.all([
        call("forExport"),
        import("../exports/onnx.ts").catch(missingPart),
      ]);
      return exporter.toOnnx(...parts);
    },
    async toPyTorch() {
      const [parts, exporter] = await Promise.all([
        call("forExport"),
        import("../exports/pytorch.ts").catch(missingPart),
      ]);
      return exporter.toPyTorch(...parts);
    },
    dispose: () => resource.dispose(),
  };
  return model;
}

/** Opens a model file, as `model.save()` or `run.checkpoint()` wrote it. */
export async function loadModel(source: FileSource): Promise<Model> {
  const file = await bytesOf(source, "The model file");
  if (!(file.bytes instanceof Blob)) return modelOf(file.bytes);
  // A File may change on disk later, so the model keeps the bytes that were checked.
  return modelOf(await (await homeWorker()).ask((service) => service.contents(file)));
}
