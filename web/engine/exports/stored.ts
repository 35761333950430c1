// A model file as the exports read it. The engine has just written it, so nothing is checked here.

import type { Layer as StatedLayer } from "../../../bindings/types/recipe.ts";
import { NetlingError } from "../errors.ts";

/** One name for all of a layer's units, or one for each. */
export type PerUnit = string | string[];

type LayerType = StatedLayer["type"];

/** A layer with its defaults written out. Absent `connections` are all of them. */
export type Layer<Type extends LayerType = LayerType> = {
  [Each in Type]: Required<Omit<Extract<StatedLayer, { type: Each }>, "connections">> & {
    type: Each;
    activation?: PerUnit;
    connections?: number[][];
  };
}[Type];

/** What an export does for each type of layer that it has. It refuses a model with any other. */
export type ForEachLayer<Context, Result> = {
  [Type in LayerType]?: (layer: Layer<Type>, context: Context) => Result;
};

/** The encoder's parts are described in docs/model-file.md. A slot of −1 sets no input. */
export interface CategoryColumn {
  name: string;
  type: "category";
  categories: string[];
  slots: number[];
  otherSlot: number;
  missingSlot: number;
  /** The cells that count as missing, where they are not the usual ones. */
  missing?: string[];
}

/** The unit of times of day, which are read as hours. */
export const clockUnit = "hh:mm";
/** The unit of lap times and the like, which are read as seconds. */
export const stopwatchUnit = "mm:ss";
/** The unit of times that may be hours or minutes, and are read in that of their first field. */
export const twoFieldUnit = "nn:nn";

export interface NumberColumn {
  name: string;
  type: "number" | "date";
  /** As in `12.5 kg`, or one of the three above. */
  unit?: string;
  /** `%` or a currency. */
  sign?: string;
  missing?: string[];
  fill: number;
  min: number;
  max: number;
  low?: number;
  high?: number;
  center: number;
  scale: number;
  direct: boolean;
  periods: number[];
  flagMissing: boolean;
}

export interface Encoder {
  task: "classification" | "regression";
  shape: number[];
  matchCase: boolean;
  columns: (CategoryColumn | NumberColumn)[];
  derived: { type: string; first: number; second: number; frequency: number }[];
  targets: { name: string; center: number; scale: number }[];
  labels: string[];
  /** These two scale the inputs of a model without columns. */
  divisor?: number;
  white?: number;
}

export interface StoredTensor {
  shape: number[];
  /** Little-endian float32. */
  bytes: Uint8Array;
}

export interface StoredModel {
  layers: Layer[];
  encoder: Encoder;
  /** With two classes. */
  threshold?: number;
  tensor(layer: number, name: string): StoredTensor;
}

export function readStoredModel(file: Uint8Array): StoredModel {
  const start = 8 + new DataView(file.buffer, file.byteOffset).getUint32(0, true);
  const header = JSON.parse(new TextDecoder().decode(file.subarray(8, start)));
  const { recipe, encoder, threshold } = header.__metadata__;
  return {
    layers: JSON.parse(recipe).layers,
    encoder: JSON.parse(encoder),
    threshold: threshold && JSON.parse(threshold),
    tensor(layer, name) {
      const { shape, data_offsets: offsets } = header[`layers.${layer}.${name}`];
      return { shape, bytes: file.subarray(start + offsets[0], start + offsets[1]) };
    },
  };
}

/** The table's entry for `name`. An export that lacks one is refused, and never guesses. */
export function known<Entry>(table: Record<string, Entry>, name: string, place = ""): Entry {
  if (Object.hasOwn(table, name)) return table[name] as Entry;
  throw new NetlingError(
    "unsupported",
    `${place}"${name}" has no export to this format. Keep the model file, or train without it.`,
  );
}

export function convertLayer<Context, Result>(
  table: ForEachLayer<Context, Result>,
  { layers }: StoredModel,
  index: number,
  context: Context,
): Result {
  const layer = layers[index] as Layer;
  const convert = known<unknown>(table, layer.type, `layers[${index}]: `);
  return (convert as (layer: Layer, context: Context) => Result)(layer, context);
}

/** Whether what the first `count` layers give is still an image. */
export function isImageAfter({ encoder, layers }: StoredModel, count: number): boolean {
  const flattens = ({ type }: Layer) => type === "dense" || type === "flatten";
  return encoder.shape.length > 1 && !layers.slice(0, count).some(flattens);
}

/** Whether the network's last layer gives a number for each class that already adds up to 1. */
export function endsInSoftmax(model: StoredModel): boolean {
  return model.layers.at(-1)?.activation === "softmax";
}

/** The last layer always has biases, one for each output. */
export function outputCount(model: StoredModel): number {
  return model.tensor(model.layers.length - 1, "bias").shape[0] as number;
}
