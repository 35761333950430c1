import type { Dependence } from "../../../bindings/types/report.ts";
import { messageOf, NetlingError } from "../errors.ts";
import type { Data, DataSource, Row } from "../types/data.ts";
import type { ExplainOptions, Prediction, Predictor } from "../types/model.ts";
import type { HeldPredictor } from "../worker/predictor.ts";
import { checkOptions, memberIn } from "./arguments.ts";
import { withRows } from "./data.ts";
import { inquire } from "./inquiry.ts";
import { isLoneRow } from "./origin.ts";
import type { Session } from "./resource.ts";

type Predictions = Extract<Awaited<ReturnType<HeldPredictor["predict"]>>, { keys: string[] }>;

export const autoencoders = () =>
  import("./autoencoder.ts").catch((error) => {
    throw new NetlingError(
      "download-failed",
      `Cannot load the code for autoencoders: ${messageOf(error)}`,
    );
  });

function toObjects({ values, probabilities, classes, keys, low, high }: Predictions): Prediction[] {
  const width = keys.length || 1;
  // Copying a template keeps a label such as "__proto__" an ordinary key.
  const template = Object.fromEntries(keys.map((key) => [key, 0]));
  return Array.from({ length: (values.length || probabilities.length) / width }, (_, row) => {
    const keyed = (numbers: ArrayLike<number>) => {
      const own = { ...template };
      for (let i = 0; i < width; i++) own[keys[i] as string] = numbers[row * width + i] as number;
      return own;
    };
    if (classes.length > 0) {
      return { label: keys[classes[row] as number], probabilities: keyed(probabilities) };
    }
    if (probabilities.length > 0) {
      const labels = keys.filter((_, at) => values[row * width + at]);
      return { labels, values: keyed(values), probabilities: keyed(probabilities) };
    }
    const answer = width === 1 ? { value: values[row] } : { values: keyed(values) };
    const end = (all: Float64Array) => (width === 1 ? all[row] : keyed(all));
    return low && high ? { ...answer, low: end(low), high: end(high) } : answer;
  });
}

/** The questions that a model and a run answer alike. */
export function questions(
  session: Session<HeldPredictor>,
): Pick<
  Predictor,
  | "predict"
  | "explain"
  | "dependence"
  | "decode"
  | "surface"
  | "activations"
  | "convolutions"
  | "weights"
  | "neurons"
> {
  return {
    predict: ((source: Data | DataSource | Row, options: { interval?: number } = {}) =>
      session(async (call) => {
        const { interval } = checkOptions(options, ["interval"]);
        if (Array.isArray(source) && source.length === 0) return [];
        const predictions = await withRows(source, {}, (rows) => call("predict", rows, interval));
        const isRebuilt = "errors" in predictions;
        const answers: Prediction[] = isRebuilt
          ? (await autoencoders()).rebuiltRows(predictions, predictions.signature)
          : toObjects(predictions);
        for (const [row, file] of predictions.files.entries())
          answers[row] = { file, ...answers[row] };
        for (const [row, isUnfamiliar] of isRebuilt ? [] : predictions.unfamiliar.entries())
          if (isUnfamiliar) answers[row] = { ...answers[row], unfamiliar: true };
        return isLoneRow(source) ? answers[0] : answers;
      })) as Predictor["predict"],
    explain: (async (source: Data | DataSource | Row, options: ExplainOptions = {}) => {
      checkOptions(options, ["label", "target", "signal", "onProgress"]);
      if (Array.isArray(source) && source.length === 0) return [];
      const explanations = await inquire(session, "explain", options, source);
      return isLoneRow(source) ? explanations[0] : explanations;
    }) as Predictor["explain"],
    dependence: async (column) =>
      (await inquire(session, "dependence", { column }))[0] as Dependence,
    decode: (codes) => session(async (call) => (await autoencoders()).decode(call, codes)),
    surface: (request) =>
      session(async (call) => {
        memberIn({ member: request?.member });
        return call("surface", request);
      }),
    activations: (source, options) =>
      session((call) =>
        withRows(source, {}, async (rows) => call("activations", rows, memberIn(options))),
      ),
    convolutions: (source, options) =>
      session((call) =>
        withRows(source, {}, async (rows) => call("convolutions", rows, memberIn(options))),
      ),
    weights: (options) => session(async (call) => call("weights", memberIn(options))),
    neurons: (options) => session(async (call) => call("neurons", memberIn(options))),
  };
}
