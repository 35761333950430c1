// Each preset's recipe, and where its data comes from. README.md has the sources and licences.
import { churn } from "./churn.ts";
import { type Definition, dense, generatedBy, type Request, table } from "./definition.ts";
import { planePresets } from "./planes.ts";

function truthTable(...labels: number[]) {
  return table(
    ["x", "y", "label"],
    labels.map((label, row) => [row >> 1, row & 1, label]),
  );
}

const everyRow = { validation: 0, test: 0 };

const digits = {
  kind: "images",
  dataName: "MNIST",
  generated: false,
  credit: "MNIST, by Yann LeCun, Corinna Cortes and Christopher Burges. CC BY-SA 3.0.",
  downloadBytes: 11_500_000,
  source: ({ files }: Request) => ({
    data: { images: files.mnistTrainImages, labels: files.mnistTrainLabels },
    test: { images: files.mnistTestImages, labels: files.mnistTestLabels },
  }),
} as const;

const xavierNormal = { init: "xavierNormal" } as const;
const withinOne = { init: { min: -1, max: 1 } };

export const definitions: Definition[] = [
  {
    name: "perceptron",
    title: "Perceptron",
    description: "One neuron with a step learns AND, by trial and error.",
    kind: "toy",
    dataName: "AND",
    stepsPerSecond: 20,
    recipe: {
      target: "label",
      columns: { x: "raw", y: "raw" },
      split: everyRow,
      // A step has no slope to follow, so a start far from the boundary is never left.
      layers: [dense(1, "step", { init: { min: 0.1, max: 0.5 } })],
      loss: "squaredError",
      optimizer: { type: "mutation", learningRate: 3 },
      epochs: 500,
    },
    ...truthTable(0, 0, 0, 1),
  },
  {
    name: "xor",
    title: "XOR",
    description: "Four rows that no single neuron can separate, and one hidden layer can.",
    kind: "toy",
    dataName: "XOR",
    stepsPerSecond: 600,
    recipe: {
      target: "label",
      columns: { x: "raw", y: "raw" },
      split: everyRow,
      layers: [dense(4, "sigmoid"), dense(1, "sigmoid")],
      loss: "binaryCrossEntropy",
      optimizer: { type: "sgd", learningRate: 1 },
      epochs: 4000,
      batchSize: "all",
    },
    ...truthTable(0, 1, 1, 0),
  },
  {
    name: "height-weight",
    title: "Height and weight",
    description: "Six neurons, wired by hand, learn four people by random changes.",
    kind: "toy",
    dataName: "Height and weight",
    stepsPerSecond: 100,
    recipe: {
      target: "label",
      columns: { weight: "raw", height: "raw" },
      split: everyRow,
      layers: [
        dense(3, "sigmoid", withinOne),
        dense(2, "sigmoid", {
          ...withinOne,
          connections: [
            [0, 1],
            [1, 2],
          ],
        }),
        dense(1, "sigmoid", withinOne),
      ],
      loss: "squaredError",
      optimizer: { type: "mutation" },
      epochs: 1000,
    },
    ...table(
      ["weight", "height", "label"],
      [
        [115, 66, 1],
        [175, 78, 0],
        [205, 72, 0],
        [120, 67, 1],
      ],
    ),
  },
  ...planePresets,
  {
    name: "penguins",
    title: "Penguins",
    description: "Tell three species apart by bill, flipper and weight, with a few cells missing.",
    kind: "table",
    dataName: "Palmer penguins",
    generated: false,
    credit: "Palmer penguins, by Kristen Gorman and Palmer Station LTER. CC0.",
    stepsPerSecond: 200,
    recipe: {
      target: "species",
      split: { validation: 0.15, test: 0.2 },
      layers: [dense(8, "relu"), dense(3, "softmax")],
      optimizer: { type: "adam", learningRate: 0.005 },
      epochs: 60,
      batchSize: 16,
    },
    source: ({ files }) => ({ data: files.penguins }),
  },
  {
    name: "churn",
    title: "Bank churn",
    description: "Which customers will leave a bank? A generated table with the classic columns.",
    kind: "table",
    dataName: "Bank customers (generated)",
    size: 10_000,
    noise: 0.2,
    labelNames: { 0: "stays", 1: "leaves" },
    recipe: {
      target: "Exited",
      columns: {
        RowNumber: "ignore",
        CustomerId: "ignore",
        Surname: "ignore",
        Gender: "binary",
        Geography: { encode: "oneHot", base: "France" },
      },
      split: { validation: 0, test: 0.2 },
      layers: [
        dense(6, "sigmoid", xavierNormal),
        { type: "dropout", rate: 0.1 },
        dense(6, "sigmoid", xavierNormal),
        { type: "dropout", rate: 0.1 },
        dense(1, "sigmoid", xavierNormal),
      ],
      loss: "binaryCrossEntropy",
      optimizer: { type: "adam", learningRate: 0.01 },
      epochs: 100,
      batchSize: 10,
    },
    ...generatedBy(churn),
  },
  {
    name: "mnist",
    title: "Digits",
    description: "Read 70,000 handwritten digits with two hidden layers, in one epoch.",
    recipe: {
      split: everyRow,
      layers: [
        dense(500, "relu", xavierNormal),
        dense(100, "relu", xavierNormal),
        dense(10, "softmax", xavierNormal),
      ],
      optimizer: { type: "nesterov", learningRate: 0.0015, momentum: 0.98 },
      l2: 7.5e-6,
      epochs: 1,
      batchSize: 64,
      seed: 123,
    },
    ...digits,
  },
  {
    name: "mnist-cnn",
    title: "Digits, convolutional",
    description: "The same digits, read better by far fewer weights: filters that slide.",
    recipe: {
      split: everyRow,
      layers: [
        { type: "conv2d", filters: 8, kernel: 5, activation: "relu" },
        { type: "maxPool2d", size: 2 },
        { type: "conv2d", filters: 16, kernel: 5, activation: "relu" },
        { type: "maxPool2d", size: 2 },
        { type: "flatten" },
        dense(10, "softmax"),
      ],
      optimizer: { type: "adam", learningRate: 0.001 },
      epochs: 3,
      batchSize: 64,
      seed: 123,
    },
    ...digits,
  },
  {
    name: "autoencoder",
    title: "Digits, squeezed",
    description: "Squeeze each digit into two numbers, and draw it again from those alone.",
    recipe: {
      task: "reconstruction",
      split: everyRow,
      layers: [
        dense(128, "relu"),
        dense(32, "relu"),
        dense(2, "linear"),
        dense(32, "relu"),
        dense(128, "relu"),
        dense(784, "sigmoid"),
      ],
      loss: "binaryCrossEntropy",
      optimizer: { type: "adam", learningRate: 0.005 },
      schedule: { type: "cosine" },
      epochs: 3,
      batchSize: 64,
    },
    ...digits,
  },
  {
    name: "names",
    title: "Names",
    description: "Learn from 8,403 first names to make up new ones.",
    kind: "text",
    dataName: "First names",
    generated: false,
    credit: "First names, from Grady Ward's Moby Words II. CC0.",
    recipe: { task: "language", effort: "quick" },
    source: ({ files }) => ({ data: files.names }),
  },
  {
    name: "book",
    title: "Moby-Dick",
    description: "A small GPT learns to write like a novel, one character at a time.",
    kind: "text",
    dataName: "Moby-Dick",
    generated: false,
    credit: "Moby-Dick, by Herman Melville. Public domain.",
    downloadBytes: 470_000,
    recipe: { task: "language", effort: "quick" },
    source: ({ files }) => ({ data: files.book }),
  },
];
