// The report's sections on what was trained, and on which data.
import type { InputColumn, LayerSize } from "../../../../bindings/types/model.ts";
import type { Layer, Recipe } from "../../../../bindings/types/recipe.ts";
import { formatCount, formatNumber, formatShape, plural } from "../../display/format.ts";
import { titleOf } from "../../display/names.ts";
import { type Contents, nounOf } from "./contents.ts";
import { type Content, facts, remark, section, table } from "./markup.ts";

const mostColumns = 100;

function sizeOf(name: string | undefined, count: number, noun: string): string {
  return [name, plural(count, noun)].filter(Boolean).join(", ");
}

function splitOf({ report, signature }: Contents): string {
  const { rows, recipe, task } = report;
  const { time, group } = recipe.split ?? {};
  const noun = task === "language" ? (signature.list ? "item" : "window") : nounOf(signature);
  const groups = typeof group === "object" ? group.columns.join(", ") : group;
  return [
    `${plural(rows.train, noun)} for training, ${formatCount(rows.validation)} for validation and ${formatCount(rows.test)} for the test.`,
    time && `The latest by ${time} are held out.`,
    groups === true && "Copies stay together.",
    typeof groups === "string" && `Rows stay together by ${groups}.`,
  ]
    .filter(Boolean)
    .join(" ");
}

function targetOf({ signature: { task, targets, labels, alphabet = [] } }: Contents): string {
  const named = targets.join(", ");
  if (task === "language") return `The next character, out of ${formatCount(alphabet.length)}`;
  if (task === "multiLabel") return `${named}, each a yes or a no`;
  if (task === "classification") return `${named}, as one of ${formatCount(labels.length)} classes`;
  if (task === "regression") return `${named}, as ${targets.length > 1 ? "numbers" : "a number"}`;
  return "The input itself";
}

function columnTable({ overview, signature }: Contents): Content {
  const inputs = new Map<string, InputColumn>(signature.columns.map((one) => [one.name, one]));
  if (inputs.size === 0) return undefined;
  const columns = overview?.columns.length ? overview.columns : signature.columns;
  const lines = columns.slice(0, mostColumns).map((column) => {
    const { name, type } = column;
    const use = inputs.has(name)
      ? "Input"
      : signature.targets.includes(name)
        ? "Target"
        : "Not used";
    const counts = "missing" in column ? [column.missing, column.distinct].map(formatCount) : [];
    return [name, use, titleOf(inputs.get(name)?.type ?? type), ...counts];
  });
  const headings = ["Column", "Use", "Type", "Missing", "Distinct"].slice(0, lines[0]?.length);
  const rest = columns.length - lines.length;
  return [table(headings, lines, 3), rest > 0 && remark(`And ${plural(rest, "more column")}.`)];
}

export function dataSection(contents: Contents): Content {
  const { overview, signature, report } = contents;
  const noun = report.task === "language" ? (signature.list ? "item" : "line") : nounOf(signature);
  const { positive, threshold } = report;
  return section(
    "Data",
    facts({
      Data: overview ? sizeOf(overview.name, overview.rows, noun) : undefined,
      "Test set": overview?.testRows && sizeOf(overview.testName, overview.testRows, noun),
      Target: targetOf(contents),
      "Positive class": positive && `${positive}, from a probability of ${formatNumber(threshold)}`,
      Split: splitOf(contents),
    }),
    columnTable(contents),
  );
}

/** A setting that is a name, or an object with a `type`. */
function typeOf(setting: string | { type: string } | undefined): string | undefined {
  return setting && titleOf(typeof setting === "string" ? setting : setting.type);
}

function layerLines(layers: Layer[], sizes: LayerSize[], prefix = ""): Content[][] {
  return layers.flatMap((layer, at) => {
    const { shape = [], parameters = 0, layers: inner = [] } = sizes[at] ?? {};
    const number = `${prefix}${at + 1}`;
    const activation = "activation" in layer ? layer.activation : undefined;
    const activations = new Set([activation ?? []].flat().filter((name) => name !== "linear"));
    const name = [layer.type, ...activations].map(titleOf).join(", ");
    return [
      [number, name, formatShape(shape), formatCount(parameters)],
      ...("layers" in layer ? layerLines(layer.layers ?? [], inner, `${number}.`) : []),
    ];
  });
}

function trainingOf({ optimizer, batchSize, loss }: Recipe): string {
  const rate = optimizer && "learningRate" in optimizer ? optimizer.learningRate : undefined;
  const batches = typeof batchSize === "number" ? `, in batches of ${formatCount(batchSize)}` : "";
  return `${typeOf(loss)}, by ${typeOf(optimizer)}${rate ? ` at a rate of ${formatNumber(rate)}` : ""}${batches}`;
}

export function networkSection({ report, signature }: Contents): Content {
  const { recipe, epochs, bestEpoch } = report;
  const { base, inputShape, context } = signature;
  const { members = 1, layers = [], seed } = recipe;
  const best =
    bestEpoch === undefined ? "" : `, keeping the weights of epoch ${formatNumber(bestEpoch)}`;
  return section(
    "Network",
    facts({
      Input: context
        ? `Up to ${plural(context, "character")}`
        : `${formatShape(inputShape)} numbers`,
      "Pretrained base": base && `${base.name}, with ${plural(base.parameters, "parameter")}`,
      Ensemble: members > 1 && `The mean of ${members} networks. The table shows the first.`,
      Loss: trainingOf(recipe),
      Epochs: formatNumber(epochs) + best,
      Seed: seed,
    }),
    table(["Layer", "Type", "Output", "Parameters"], layerLines(layers, signature.layers), 2),
  );
}
