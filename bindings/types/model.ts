import type { BaseSignature } from "./base.ts";
import type { PictureFrame, RowObject } from "./data.ts";
import type { Task } from "./results.ts";

/** A column that a model reads, with what a form needs. Dates are days since 1970. */
export interface InputColumn {
  name: string;
  type: "number" | "category" | "date" | "text";
  categories?: string[];
  /** How many words, pairs of words and runs of characters the model knows of a text. */
  terms?: number;
  /** How many characters it knows of a text that it reads one character at a time. */
  characters?: number;
  /** At least this many training rows have each of the categories, terms or characters. */
  fewestRows?: number;
  /** How many numbers the network learns for each term, or each category that is embedded. */
  width?: number;
  min?: number;
  max?: number;
  /** The median or the commonest value of the training rows, and "" for a text. */
  typical: number | string;
}

/** What a layer gives and holds. A `residual` layer counts the parameters of its own `layers`. */
export interface LayerSize {
  shape: number[];
  parameters: number;
  layers?: LayerSize[];
}

/** What a network reads and answers. */
export interface Signature {
  task: Task;
  targets: string[];
  /** What has a probability: the classes, or the targets of `multiLabel`. */
  labels: string[];
  /** The columns of a table model; empty for other models. */
  columns: InputColumn[];
  /** One encoded row's shape, and for a table the name of each encoded input. */
  inputShape: number[];
  inputNames: string[];
  /** How a model of images reads a picture, before scaling it for its network. */
  picture?: PictureFrame;
  /** The pretrained base, which takes pictures of `inputShape` and gives the layers their inputs. */
  base?: BaseSignature;
  /** The learned inputs, which the first layer reads after those. Absent if there are none. */
  embeddingNames?: string[];
  layers: LayerSize[];
  /** An autoencoder's code: the layer that gives it, counted from 0, and how many numbers it has. */
  code?: { layer: number; size: number };
  /** A language model's characters, in the order of its outputs. Only it has these five. */
  alphabet?: string[];
  /** The one that it reads where there is no prompt. */
  start?: string;
  /** The most characters that it sees at once. */
  context?: number;
  /** Whether it writes items, which each start after a `"\n"` and end with one. */
  list?: boolean;
  /** The attention heads of all its layers. */
  heads?: number;
}

/** A grid over two number columns. Other columns are held at `held`, or their typical values. */
export interface SurfaceRequest {
  x: { column: string; min: number; max: number };
  y: { column: string; min: number; max: number };
  /** Points along each side. Row 0 of the grid is at `y.min`. */
  size: number;
  held?: RowObject;
  /** Also give the encoded inputs and each layer's outputs, for heat maps. */
  neurons?: boolean;
  /** In an ensemble, whose layers those are, counted from 0. The answers are always of them all. */
  member?: number;
}
