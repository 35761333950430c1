// The encoder as a graph: from a table's columns, each [N, 1], to the network's inputs.

import type { Spellings } from "../../../../bindings/core.d.ts";
import { refusal } from "../../errors.ts";
import { known } from "../operations.ts";
import type { CategoryColumn, Column, Encoder, NumberColumn } from "../stored.ts";
import type { Graph } from "./graph.ts";
import { type Bag, encodeText } from "./text.ts";

/** A column's part of the inputs and, for a number, its scaled value for derived inputs. */
interface Encoded {
  parts: string[];
  scaled?: string;
  /** Scaled, with a wild number left as it is. */
  unclipped?: string;
  bag?: Bag;
}

/** A graph can only look text up, so it gets the usual other spellings of a category as well. */
function otherSpellings(category: string, matchCase: boolean): string[] {
  if (/^-?\d{1,13}$/.test(category)) return [`${category}.0`];
  const lower = category.toLowerCase();
  const raised = (letters: RegExp) => lower.replace(letters, (letter) => letter.toUpperCase());
  return matchCase ? [] : [lower, category.toUpperCase(), raised(/^./u), raised(/(?<!\S)./gu)];
}

/** The ways of saying what a category says, if that is yes or no. */
function waysOfSaying(category: string, { yes, no }: Spellings): string[] | undefined {
  const key = category.toLowerCase().replace(/\.0*$/, "").normalize("NFD"); // "Yes." and "1.0"
  return [yes, no].find((ways) => ways.includes(key))?.map((way) => way.normalize());
}

function slotsByText(
  column: CategoryColumn & { slots: number[] },
  matchCase: boolean,
  words: Spellings,
): Map<string, number> {
  const slotOf = new Map<string, number>();
  const add = (texts: string[], slot = column.otherSlot) => {
    for (const text of texts) if (!slotOf.has(text)) slotOf.set(text, slot);
  };
  for (const [at, category] of column.categories.entries()) add([category], column.slots[at]);
  const marks = column.missing?.flatMap((mark) => [mark, ...otherSpellings(mark, true)]);
  add(["", ...(marks ?? words.missing)], column.missingSlot);
  for (const [at, category] of column.categories.entries()) {
    add(otherSpellings(category, matchCase), column.slots[at]);
  }
  // What a spreadsheet leaves of 007 or 1.10, unless that is a category of its own.
  for (const [at, category] of column.categories.entries()) {
    const number = /^[\d.]{1,15}$/.test(category) && String(Number(category));
    if (number && number !== "NaN")
      add([number, ...otherSpellings(number, true)], column.slots[at]);
  }
  const meanings = column.categories.map((text) => waysOfSaying(text, words));
  if (!matchCase && meanings.length <= 2 && meanings.every(Boolean)) {
    for (const [at, ways = []] of meanings.entries()) {
      add(
        ways.flatMap((way) => [way, ...otherSpellings(way, false)]),
        column.slots[at],
      );
    }
  }
  return slotOf;
}

/** Embedded categories are looked up too, as slots beyond those that are inputs. */
function encodeCategory(
  graph: Graph,
  column: CategoryColumn,
  text: string,
  { matchCase }: Encoder,
  words: Spellings,
): Encoded {
  const { categories, otherSlot, missingSlot } = column;
  const width =
    (column.slots ?? []).reduce((a, b) => Math.max(a, b), Math.max(otherSlot, missingSlot)) + 1;
  if (width === 0 && column.slots) return { parts: [] };
  const slots = column.slots ?? categories.map((_, at) => width + at);
  const slotOf = slotsByText({ ...column, slots }, matchCase, words);
  const slot = graph.op("LabelEncoder", [text], {
    keys_strings: { strings: [...slotOf.keys()] },
    values_int64s: [...slotOf.values()],
    default_int64: otherSlot,
  });
  const everySlot = graph.integers(Array.from({ length: width }, (_, at) => at));
  const parts = [graph.toFloat(graph.op("Equal", [slot, everySlot]))];
  if (column.slots) return { parts };
  const first = graph.integers([width], []);
  const isOther = graph.op("Less", [slot, first]);
  const indices = graph.op("Sub", [graph.op("Where", [isOther, first, slot]), first]);
  return { parts, bag: { indices, weights: graph.toFloat(graph.op("Not", [isOther])) } };
}

/** Refuses a column whose numbers only a float64 can hold. */
export function requireFloat32({ name, center, scale }: Encoder["targets"][number]): void {
  if (Number.isFinite(Math.fround(Math.abs(center) + scale)) && scale > 1e-37) return;
  throw refusal(
    "unsupported",
    `The numbers in "${name}" are too large or too small for ONNX's float32.`,
    "Give them in another unit and train again, or export to PyTorch.",
  );
}

/** A column is a double where float32 would round it by over a thousandth of its spread. */
export function inputType(column: Column) {
  if (column.type === "category") return "string";
  if (column.type === "text") return "int64";
  const { min, max, center, scale } = column;
  const exact = [min, max].every((end) => Number.isInteger(end) && Math.abs(end) <= 2 ** 24);
  return !exact && Math.abs(center) * 2 ** -24 > scale / 1000 ? "double" : "float";
}

function encodeNumber(graph: Graph, column: NumberColumn, input: string): Encoded {
  requireFloat32(column);
  const { center, scale, fill } = column;
  // A double is counted from the centre, after which float32 is enough.
  const isDouble = inputType(column) === "double";
  const origin = isDouble ? center : 0;
  const given = isDouble ? graph.toFloat(graph.op("Sub", [input, graph.double(origin)])) : input;
  // The engine reads an infinite number as missing too, and only those and NaN give NaN here.
  let missing = graph.op("IsNaN", [graph.op("Sub", [given, given])]);
  const marks = column.type === "number" ? (column.missing ?? []) : [];
  for (const mark of marks.filter((text) => /^-?\d+(\.\d+)?$/.test(text))) {
    missing = graph.op("Or", [missing, graph.op("Equal", [given, Number(mark) - origin])]);
  }
  const number = graph.op("Where", [missing, fill - origin, given]);

  // The centre is taken off in two parts, as one float32 is too coarse for a date or a long id.
  const coarse = Math.fround(center - origin);
  const offset = graph.op("Sub", [graph.op("Sub", [number, coarse]), center - origin - coarse]);
  const unclipped = graph.op("Div", [offset, scale]);
  let scaled = unclipped;
  const replace = (where: string, by: number) => {
    scaled = graph.op("Where", [where, (by - center) / scale, scaled]);
  };
  const { low = Number.NEGATIVE_INFINITY, high = Number.POSITIVE_INFINITY } = column;
  if (column.low !== undefined) {
    replace(graph.op("Less", [number, low - origin]), column.min);
    replace(graph.op("Greater", [number, high - origin]), column.max);
  }
  if (fill >= low && fill <= high) replace(missing, fill);
  if (!column.direct) return { parts: [], scaled };

  const waves = column.periods.flatMap((period) => {
    // The engine too takes these from the date as a float32.
    const date = isDouble ? graph.op("Where", [missing, fill, graph.toFloat(input)]) : number;
    const phase = graph.op("Mod", [date, period], { fmod: 1 });
    const angle = graph.op("Mul", [phase, (2 * Math.PI) / period]);
    return [graph.op("Sin", [angle]), graph.op("Cos", [angle])];
  });
  const flags = column.flagMissing ? [graph.toFloat(missing)] : [];
  return { parts: [scaled, ...waves, ...flags], scaled, unclipped };
}

/** Declares one input for each column, under `names`. Gives the encoded rows, and each one's bag. */
export function encodeColumns(graph: Graph, encoder: Encoder, names: string[], words: Spellings) {
  const columns = encoder.columns.map((column, at): Encoded => {
    const name = names[at] as string;
    graph.input(name, inputType(column), [column.type === "text" ? `L${at}` : 1]);
    if (column.type === "text") return encodeText(graph, column, name);
    return column.type === "category"
      ? encodeCategory(graph, column, name, encoder, words)
      : encodeNumber(graph, column, name);
  });
  const derived = encoder.derived.map(({ type, first, second, frequency }) => {
    const scaled = (at: number) => columns[at]?.scaled as string;
    const product = () => graph.op("Mul", [scaled(first), scaled(second)]);
    const sine = () => graph.op("Sin", [graph.op("Mul", [scaled(first), frequency])]);
    return known({ square: product, product, sine }, type)();
  });
  const parts = [...columns.flatMap((column) => column.parts), ...derived];
  const unclipped = columns.flatMap(({ parts, unclipped }) =>
    unclipped ? [unclipped, ...parts.slice(1)] : parts,
  );
  return {
    rows: graph.op("Concat", parts, { axis: 1 }),
    bags: columns.map(({ bag }) => bag),
    /** The same rows with their wild numbers as they are, and without derived inputs. */
    actualRows: () => graph.op("Concat", unclipped, { axis: 1 }),
  };
}
