// The models whose exports are checked, and the rows that they are checked on.

import { type EncodedRows, type Prediction, type Recipe, train } from "netling";
import { namedValues, type Schema, starter, variants } from "../../web/elements/shared/schema.ts";
import { reviews } from "./reviews.ts";

export type Cell = string | number | null;
export type Table = Record<string, Cell>[];

export interface ExportCase {
  data: Table | EncodedRows;
  recipe: Recipe;
  rows: Table | EncodedRows;
}

/** Numbers from −1 to 1 that look random. Three decimals are the same under every `Math.sin`. */
function scatter(index: number, salt: number): number {
  return Math.round(1000 * Math.sin((index + 1) * (12.9898 + 7.31 * salt))) / 1000;
}

/** Names and labels that would break a script or a graph that took them for anything but text. */
export const awkward = 'it\'s """ \\n {x} é😀';

function customer(index: number) {
  const [age, spend, luck] = [scatter(index, 1), scatter(index, 2), scatter(index, 3)];
  const country = index % 50 === 7 ? `Rare ${index}` : ["France", "Spain", awkward][index % 3];
  return {
    age: index % 9 === 0 ? null : 40 + 20 * age,
    spend: index === 11 ? 9_999_999 : 1000 + 500 * spend,
    serial: 16_000_000 + Math.round(20 * luck),
    joined: new Date(Date.UTC(1969, 0, 1 + ((index * 97) % 4000))).toISOString().slice(0, 10),
    country: index % 11 === 0 ? null : (country as string),
    member: index % 4 === 0 ? "yes" : "no",
    floor: 1 + (index % 5),
    [awkward]: luck,
    leaves: age + spend > 0.4 ? awkward : "stays",
    tier: ["gold", "silver", "bronze"][Math.floor(1.49 * (age + 1))] as string,
    cost: 200 + 50 * age + 10 * luck,
    visits: 3 * spend,
  };
}

const customers: Table = Array.from({ length: 150 }, (_, index) => customer(index));

/** Ordinary rows, then missing, unseen, rare and wild values, and other spellings. */
const newCustomers: Table = [
  ...[{}, {}, {}, {}, {}, {}],
  { age: null, spend: null, serial: null, joined: null, country: null, member: null, floor: null },
  { country: "Atlantis", member: "perhaps", floor: 9 },
  { country: "Rare 7" },
  { age: 1e9, spend: -1e12 },
  { age: 95, spend: 2500 },
  { joined: "1950-02-28" },
  { joined: "1975-06-30T18:00:00" },
  { joined: "2400-01-01" },
  { country: "?", member: "nan", floor: "N/A", age: "NA", spend: "-", joined: "NaT" },
  { country: "SPAIN", member: "Yes", floor: "2.0" },
  { member: "TRUE" },
  { member: 1 },
].map((changes, at) => ({ ...customer(200 + at), ...changes }));

const columns = {
  age: { impute: "mean", flagMissing: true },
  serial: "standardize",
  joined: { cycles: ["year", "week", "day"] },
  country: { encode: "oneHot", base: "France", minCount: 3, flagMissing: true },
  member: "binary",
  floor: { type: "category" },
  [awkward]: "raw",
  ...{ leaves: "ignore", tier: "ignore", cost: "ignore", visits: "ignore" },
};

const brief = { epochs: 3, optimizer: { type: "adam", learningRate: 0.02 }, seed: 1 };

export function dense(units: number, activation: string | string[] = "linear", more = {}) {
  return { type: "dense", units, activation, ...more };
}

export function residual(layers: object[], activation = "linear") {
  return { type: "residual", layers, activation };
}

export function onCustomers(target: string | string[], layers: object[], more = {}): ExportCase {
  const inputs = Object.entries(columns).filter(([name]) => ![target].flat().includes(name));
  const recipe = { ...brief, target, columns: Object.fromEntries(inputs), layers, ...more };
  return { data: customers, recipe: recipe as Recipe, rows: newCustomers };
}

export function onArrays(shape: number[], layers: object[], more = {}): ExportCase {
  const size = shape.reduce((product, each) => product * each);
  const x = Float32Array.from({ length: 18 * size }, (_, index) => scatter(index, 4));
  const y = Int32Array.from({ length: 18 }, (_, index) => index % 3);
  const recipe = { ...brief, layers, ...more } as Recipe;
  return { data: { x, y, shape }, recipe, rows: { x: x.slice(0, 4 * size), shape } };
}

/** A model of an IDX file, whose bytes go up to `most`. */
export async function onBytes(shape: number[], most: number) {
  const rows = 24;
  const size = shape.reduce((product, each) => product * each);
  const bytes = Uint8Array.from({ length: rows * size }, (_, at) => ((at * at) % 257) % (most + 1));
  const sizes = [rows, ...shape].flatMap((each) => [0, 0, each >> 8, each & 255]);
  const file = Uint8Array.from([0, 0, 8, shape.length + 1, ...sizes, ...bytes]);
  const labels = new Blob(["a\nb\nc\n".repeat(rows / 3)]);
  const recipe = { layers: [dense(3, "softmax")], epochs: 2 } as Recipe;
  return { file, bytes, model: await train({ images: file, labels }, recipe) };
}

/** Few steps, all of them small, which leave the weights near where they started. */
export const mutating = { optimizer: { type: "mutation", learningRate: 0.1 }, epochs: 20 };

function parcel(index: number) {
  const [weight, luck] = [12 + 5 * scatter(index, 5), scatter(index, 6)];
  const ways = luck > 0 ? ["Yes.", "Y", "TRUE", "1", "Yes."] : ["no", "N", "false", "0", "no"];
  return {
    weight: `${weight.toFixed(1)} kg`,
    stay: `${2 + (index % 40)} days`,
    sent: `${index % 24}:${10 + ((index * 7) % 50)}`,
    insured: ways[index % 5] as string,
    price: `${(3 * weight + 9 * luck).toFixed(2)} EUR`,
  };
}

/** Numbers with units, times of day, and yes and no in many spellings. */
const onParcels: ExportCase = {
  data: Array.from({ length: 150 }, (_, index) => parcel(index)),
  recipe: { ...brief, target: "price", layers: [dense(4, "tanh"), dense(1)] } as Recipe,
  rows: [
    ...[{}, {}, {}, {}, {}],
    { weight: "9kg", stay: "1 day", sent: "07:05:30", insured: "yes" },
    { weight: "-", stay: null, sent: "1:45 PM", insured: "sí" },
    { weight: "-1.5 kg", sent: "12:30 am", insured: "NÃO" },
    { sent: "?", insured: "t" },
  ].map((changes, at) => ({ ...parcel(200 + at), ...changes })),
};

/** A text in many scripts and an embedded category, then empty, unknown and respelt ones. */
const onReviews: ExportCase = {
  data: reviews(200),
  recipe: {
    ...brief,
    target: "tip",
    columns: { liked: "ignore", review: { type: "text", width: 35 }, shop: "embedding" },
    embeddings: {},
    members: 2,
    layers: [dense(4, "tanh"), dense(1)],
  } as Recipe,
  rows: [
    ...reviews(30, 2),
    { guests: 2, review: "zzz", shop: "Nowhere" },
    { guests: 2, review: "ＳＵＰＥＲＢ\u3000soup\tsoup,STRASSE!!非常好 $9.99", shop: "SHOP 3" },
  ],
};

/** A fee of 19.99 and a fee of 0 each go with a cost that the fees around them do not have. */
function withFees(rows: Table): Table {
  return rows.map((row, index) => {
    const fee = [19.99, 0, 20 + 15 * scatter(index, 9), 5 * scatter(index, 9)][index % 4] as number;
    return { ...row, fee, cost: (row.cost as number) + (index % 4 < 2 ? 300 : 0) };
  });
}

function embedding(numbers: string): ExportCase {
  const { recipe } = onCustomers("cost", [dense(5, "gelu"), dense(1)], { embeddings: { numbers } });
  return { data: withFees(customers), recipe, rows: withFees(newCustomers) };
}

const ensemble = { members: 4, averaging: 0.9, earlyStopping: true };

function severalLabels(): ExportCase {
  const more = { ...ensemble, temperature: 1.5, threshold: { member: 0.3 } };
  const { recipe } = onCustomers(["member", "busy"], [dense(5, "relu"), dense(2, "sigmoid")], more);
  const data = customers.map((row) => ({ ...row, busy: Number((row.visits as number) > 0) }));
  return { data, recipe, rows: newCustomers };
}

export const exportCases: Record<string, ExportCase> = {
  "piecewise-linear": embedding("piecewiseLinear"),
  periodic: embedding("periodic"),
  "text-and-embedding": onReviews,
  "units-and-answers": onParcels,
  "conv-net": onArrays(
    [13, 11, 3],
    [
      { type: "conv2d", filters: 5, kernel: 3, padding: 2, activation: "relu" },
      { type: "maxPool2d", size: 3, stride: 1 },
      { type: "conv2d", filters: 3, kernel: 2, stride: 2, activation: ["tanh", "gelu", "linear"] },
      { type: "batchNorm", epsilon: 0.01, activation: "leakyRelu" },
      { type: "averagePool2d", size: 2 },
      { type: "dropout", rate: 0.2 },
      { type: "flatten" },
      dense(3, "softmax"),
    ],
  ),
  "grouped-convolutions": onArrays(
    [9, 8, 3],
    [
      { type: "conv2d", filters: 6, groups: 3, padding: "same", activation: "tanh" },
      { type: "conv2d", filters: 8, groups: 2, kernel: 2, padding: "same", activation: "tanh" },
      { type: "conv2d", filters: 8, padding: "same", activation: "relu" },
      { type: "conv2d", filters: 8, groups: 8, kernel: 4, stride: 2, padding: "same" },
      { type: "globalAveragePool2d" },
      dense(3, "softmax"),
    ],
  ),
  "two-classes": onCustomers(
    "leaves",
    [dense(6), { type: "batchNorm", activation: "gelu" }, dense(1, "sigmoid")],
    { threshold: 0.3 },
  ),
  "two-targets": onCustomers(["cost", "visits"], [dense(5, "tanh"), dense(2)], {
    derived: [
      { type: "square", of: ["age"] },
      { type: "product", of: ["age", "spend"] },
      { type: "sine", of: ["spend"], frequency: 2 },
    ],
    columns: { spend: "ignore", leaves: "ignore", tier: "ignore", serial: "ignore" },
  }),
  "several-labels": severalLabels(),
  "one-target": onCustomers("cost", [dense(5, "relu"), dense(1)]),
  "never-negative": onCustomers("cost", [dense(5, "squaredRelu"), dense(1, "exponential")]),
  "mixed-neurons": onArrays(
    [3],
    [
      dense(4, ["gaussian", "step", "sigmoid", "gaussian"], {
        combine: ["squaredDistance", "weightedSum", "weightedSum", "squaredDistance"],
        connections: [[0, 2], [1], [], [0, 1, 2]],
      }),
      dense(3, "gaussian", { combine: "squaredDistance" }),
      dense(3),
    ],
    mutating,
  ),
  "softened-ensemble": onCustomers("leaves", [dense(5, "relu"), dense(1, "sigmoid")], {
    ...ensemble,
    temperature: 2,
  }),
  "sharpened-ensemble": onCustomers(
    "tier",
    [dense(5), { type: "batchNorm" }, dense(3, "softmax")],
    { ...ensemble, temperature: 0.7 },
  ),
  "ensemble-of-values": onCustomers(["cost", "visits"], [dense(5, "tanh"), dense(2)], {
    ...ensemble,
    embeddings: { numbers: "mixed" },
  }),
  "residual-table": onCustomers("tier", [
    dense(6, "tanh"),
    residual([{ type: "layerNorm" }, dense(9, "gelu"), { type: "dropout" }, dense(6)], "relu"),
    residual([{ type: "dropout", rate: 0 }, residual([dense(6, "sigmoid")]), dense(6)]),
    { type: "layerNorm", epsilon: 0.1, activation: "tanh" },
    dense(3, "softmax"),
  ]),
  "residual-images": onArrays(
    [5, 4, 3],
    [
      residual([{ type: "conv2d", filters: 3, padding: 1 }, { type: "layerNorm" }], "relu"),
      { type: "maxPool2d" },
      dense(3),
      residual([dense(3, "tanh")], "softmax"),
    ],
  ),
  // Predicting leaves the changes out.
  augmented: onArrays([5, 4, 3], [dense(3, "softmax")], {
    augmentation: { shift: 0.3, crop: 0.2, turn: 30, flip: true },
  }),
  "no-output-above-zero": onArrays([2, 3, 2], [dense(3, "linear", { biases: [-9, -9, -9] })]),
};

/** Rows as pandas gives them from an untidy file, which only the script can take. */
const untidyCustomers: Table = [
  { country: " spain. ", member: "NO", joined: 19710203 },
  { country: awkward.normalize("NFD"), age: " ? ", joined: 19760229 },
].map((changes, at) => ({ ...customer(300 + at), ...changes }));

/** With decimal commas, points between thousands, and signs. */
const inGerman: Table = Array.from({ length: 60 }, (_, index) => ({
  load: `${(1500 + 900 * scatter(index, 7)).toFixed(1).replace(".", ",")} kg`,
  fee: `${(20 + 9 * scatter(index, 8)).toFixed(2).replace(".", ",")} €`,
  y: scatter(index, 7),
}));

export const scriptCases: Record<string, ExportCase> = {
  ...exportCases,
  untidy: { ...onCustomers("cost", [dense(1)]), rows: untidyCustomers },
  "decimal-commas": {
    data: inGerman,
    recipe: { ...brief, target: "y", layers: [dense(1)] } as Recipe,
    rows: [
      ...inGerman.slice(0, 2),
      { load: "1.250 kg", fee: "7 €" },
      { load: "2.000,5 kg", fee: "" },
    ],
  },
};

/** Within 1e-4, or that share of a value above 1: float32 sums in another order. */
export function differences(actual: Prediction[], expected: Prediction[]): string[] {
  const numbers = ({ probabilities, value, values }: Prediction) =>
    Object.entries(probabilities ?? values ?? { value: value as number });
  if (actual.length !== expected.length) return [`${actual.length} of ${expected.length} rows`];
  return expected.flatMap((wanted, row) => {
    const got = actual[row] as Prediction;
    const given = new Map(numbers(got));
    const agrees = numbers(wanted).every(
      ([key, number]) =>
        Math.abs((given.get(key) as number) - number) <= 1e-4 * Math.max(1, Math.abs(number)),
    );
    if (agrees && got.label === wanted.label && `${got.labels}` === `${wanted.labels}`) return [];
    return [`row ${row}: ${JSON.stringify(got)}, not ${JSON.stringify(wanted)}`];
  });
}

/** Each type of layer as the studio would add it, and the names that a layer may use. */
export function namesIn(recipeSchema: Schema) {
  const all = variants(recipeSchema.properties?.layers?.items);
  const names = (setting: string) =>
    namedValues(all.get("dense")?.properties?.[setting]) as string[];
  const layers = (onSequences: boolean) =>
    [...all.values()]
      .filter(({ sequences = false }) => sequences === onSequences)
      .map((kind) => starter(kind) as object);
  return {
    layers: layers(false),
    sequenceLayers: layers(true),
    activations: names("activation"),
    inputFunctions: names("combine"),
  };
}
