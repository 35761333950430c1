// Generated sets of points in the plane, within about ±5, and their presets. Classes take turns,
// so that they are of equal size.
import type { Layer } from "../bindings/types/recipe.ts";
import { type Definition, dense, generatedBy, type RowMaker } from "./definition.ts";
import { type Random, rounded } from "./random.ts";

/** Noise moves a point, by a normal amount whose deviation is `blur`, and keeps its class. */
function point(random: Random, x: number, y: number, blur: number, label: number) {
  return { x: rounded(random.normal(x, blur), 3), y: rounded(random.normal(y, blur), 3), label };
}

function polar(radius: number, angle: number): [number, number] {
  return [radius * Math.cos(angle), radius * Math.sin(angle)];
}

/** A disc inside a ring. */
const circle: RowMaker = (random, noise, index) => {
  const inside = index % 2;
  const radius = inside ? 2.2 * Math.sqrt(random.uniform()) : random.uniform(3.3, 4.8);
  return point(random, ...polar(radius, random.uniform(0, 2 * Math.PI)), 1.5 * noise, inside);
};

/** Opposite quadrants share a class: XOR, spread over the plane. */
const quadrants: RowMaker = (random, noise, index) => {
  const x = random.uniform(0.3, 5) * (index & 1 ? 1 : -1);
  const y = random.uniform(0.3, 5) * (index & 2 ? 1 : -1);
  return point(random, x, y, 1.5 * noise, Number(x * y > 0));
};

/** Four round clusters. */
const blobs: RowMaker = (random, noise, index) => {
  const label = index % 4;
  return point(random, ...polar(3.2, 0.4 + (label * Math.PI) / 2), 0.6 + 1.5 * noise, label);
};

/** Two half circles, hooked into one another. */
const moons: RowMaker = (random, noise, index) => {
  const side = index % 2 ? -1 : 1;
  const [x, y] = polar(3, random.uniform(0, Math.PI));
  return point(random, side * (x - 1.5), side * (y - 0.75), 0.1 + 1.5 * noise, index % 2);
};

/** Two arms, each of one and three quarter turns. */
export const spiral: RowMaker = (random, noise, index) => {
  const along = random.uniform(0.08, 1);
  const angle = Math.PI * (3.5 * along + (index % 2));
  return point(random, ...polar(5 * along, angle), noise, index % 2);
};

/** A value to predict: a hill and a hollow on a slope. */
const surface: RowMaker = (random, noise) => {
  const x = rounded(random.uniform(-5, 5), 3);
  const y = rounded(random.uniform(-5, 5), 3);
  const bump = (atX: number, atY: number) => Math.exp(-((x - atX) ** 2 + (y - atY) ** 2) / 6);
  const height = 2 * bump(-2, 1.5) - 2 * bump(2, -1.5) + 0.1 * y;
  return { x, y, value: rounded(random.normal(height, 0.6 * noise), 3) };
};

/** One input and a value to predict: a wave and a half on a slope. */
const wave: RowMaker = (random, noise) => {
  const x = rounded(random.uniform(-5, 5), 3);
  return { x, value: rounded(random.normal(Math.sin(x) + 0.15 * x, noise), 3) };
};

const planes = { wave, circle, quadrants, blobs, moons, spiral, surface };

function plane(
  name: keyof typeof planes,
  title: string,
  description: string,
  {
    hidden,
    epochs,
    output = dense(1, "sigmoid"),
    size = 500,
    noise = 0.1,
    learningRate = 0.01,
  }: PlaneSettings,
): Definition {
  return {
    name,
    title,
    description,
    kind: "toy",
    dataName: `${title} (generated)`,
    size,
    noise,
    // Ten seconds for the whole run, with 60% of the rows in batches of ten.
    stepsPerSecond: Math.round((epochs * size * 0.6) / 10 / 10),
    recipe: {
      target: name === "surface" || name === "wave" ? "value" : "label",
      // Points drawn one by one have no groups or times, and an embed need not load the search.
      split: { validation: 0.2, test: 0.2, group: false, time: false },
      layers: [...hidden.map((units) => dense(units, "tanh")), output],
      optimizer: { type: "adam", learningRate },
      epochs,
      batchSize: 10,
    },
    ...generatedBy(planes[name]),
  };
}

interface PlaneSettings {
  hidden: number[];
  epochs: number;
  output?: Layer;
  size?: number;
  noise?: number;
  learningRate?: number;
}

export const planePresets = [
  plane("circle", "Circle", "A disc inside a ring: the boundary has to close on itself.", {
    hidden: [4, 3],
    epochs: 60,
    learningRate: 0.003,
  }),
  plane("quadrants", "Quadrants", "Opposite corners share a class, as in XOR.", {
    hidden: [6, 3],
    epochs: 60,
    learningRate: 0.003,
  }),
  plane("blobs", "Blobs", "Four clusters, and an output neuron for each.", {
    hidden: [4],
    output: dense(4, "softmax"),
    epochs: 30,
    noise: 0.2,
    learningRate: 0.003,
  }),
  plane("moons", "Moons", "Two half circles, hooked into one another.", {
    hidden: [6, 4],
    epochs: 60,
    noise: 0.2,
  }),
  plane("spiral", "Spiral", "Two arms wound together: the hardest of the small problems.", {
    hidden: [12, 12],
    epochs: 500,
    size: 800,
    learningRate: 0.005,
  }),
  plane("surface", "Surface", "Predict a number: the height of a hill and a hollow.", {
    hidden: [8, 6],
    output: dense(1, "linear"),
    epochs: 100,
    learningRate: 0.005,
  }),
  plane("wave", "Wave", "Fit a curve: one input, and a number to predict.", {
    hidden: [8],
    output: dense(1, "linear"),
    epochs: 400,
    size: 100,
    learningRate: 0.02,
  }),
];
