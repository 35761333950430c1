// What each setting is called, which values it offers and which one it has.

import { formatNumber } from "../../engine/display/format.ts";
import { titleOf } from "../../engine/display/names.ts";
import type { Run } from "../../engine/index.ts";
import { nearest } from "../markup/spelling.ts";
import { mistake } from "../shared/mistakes.ts";
import { isObject, type Layer, type Path, same, valueAt } from "../shared/recipe-paths.ts";
import { namedValues, objectSchema, type Schema, starter, variants } from "../shared/schema.ts";
import { numberColumns } from "../shared/source.ts";
import type { TrainerSession } from "../shared/trainer-link.ts";
import type { Setup } from "../trainer/setup.ts";
import { networkSettings } from "./network.ts";
import { chosenOn, generatorOf, pathOf, rowSettings } from "./revise.ts";

export type Choice = [label: string, value: unknown];

export interface Field {
  title: string;
  description?: string;
  /** Its value in each place that it applies to. With none, it cannot be changed now. */
  values: unknown[];
  /** Without any, the value is typed. */
  choices: Choice[];
  /** Whether the value is a list of any of the choices. */
  isList?: boolean;
}

export function labelOf(value: unknown): string {
  if (value === undefined) return "Not set";
  if (typeof value === "number") return formatNumber(value, 6);
  if (Array.isArray(value)) return value.map(labelOf).join(", ");
  if (!isObject(value)) return titleOf(value);
  if (value.type) return [titleOf(value.type), ...[value.of ?? []].flat()].join(" ");
  return Object.entries(value)
    .map(([key, one]) => `${titleOf(key)} ${labelOf(one)}`)
    .join(", ");
}

export function labelled(values: unknown[]): Choice[] {
  return values.map((value) => [labelOf(value), value]);
}

/** Whether a resolved value is what a choice asks for. The engine adds defaults to an object. */
export function fulfils(value: unknown, choice: unknown): boolean {
  if (!isObject(value)) return same(value, choice);
  if (!isObject(choice)) return choice === true || choice === value.type || choice === value.encode;
  return Object.entries(choice).every(([key, wanted]) => fulfils(value[key], wanted));
}

/** What a schema may be, once its alternatives are spelt out. */
function formsOf(schema: Schema): Schema[] {
  return [schema, ...[...(schema.anyOf ?? []), ...(schema.oneOf ?? [])].flatMap(formsOf)];
}

/** The schemas of a setting, among all types of what holds it or, given a recipe, in that one. */
function schemasAt(root: Schema, path: Path, recipe?: unknown): Schema[] {
  let found = [root];
  for (const [depth, key] of path.entries()) {
    const type = valueAt(recipe, [...path.slice(0, depth), "type"]);
    const forms = found
      .flatMap(formsOf)
      .filter(({ properties }) => !type || (properties?.type?.const ?? type) === type);
    found = forms.flatMap(({ properties = {}, items, additionalProperties }) => {
      if (typeof key === "number")
        return (items?.$ref ? root.properties?.layers?.items : items) ?? [];
      return (Object.hasOwn(properties, key) ? properties[key] : additionalProperties) || [];
    });
  }
  return found;
}

function choicesIn(schema?: Schema): Choice[] {
  const takesNumbers =
    schema && formsOf(schema).some(({ type }) => type === "number" || type === "integer");
  if (takesNumbers) return [];
  const names = namedValues(schema);
  const types = [...variants(schema)].filter(([name]) => !names.includes(name));
  return labelled([...names, ...types.map(([, variant]) => starter(variant))]);
}

function networkField(name: string, root: Schema, run: Run): Omit<Field, "values"> {
  const ofDense = (key: string) =>
    choicesIn(objectSchema(root.properties?.layers?.items, { type: "dense" })?.properties?.[key]);
  if (name === "depth") return { title: "Hidden layers", choices: labelled([0, 1, 2, 3, 4, 6, 8]) };
  if (name === "dropout") return { title: "Dropout", choices: labelled([0, 0.1, 0.2, 0.3, 0.5]) };
  if (name === "width")
    return { title: "Neurons in each", choices: labelled([1, 2, 3, 4, 6, 8, 16, 32, 64]) };
  if (name === "init")
    return { title: titleOf(name), choices: [...ofDense(name), ...labelled([{ deviation: 1 }])] };
  const unfit = run.recipe.optimizer?.type === "mutation" ? ["softmax"] : ["softmax", "step"];
  return {
    title: titleOf(name),
    choices: ofDense(name).filter(([, value]) => !unfit.includes(`${value}`)),
  };
}

function rowsField(name: string, run: Run, session: TrainerSession): Field {
  const generator = generatorOf(session);
  const key = name === "noise" ? "noise" : "size";
  const value = chosenOn(session).get(key) ?? (session.setup as Setup)[key] ?? generator?.[key];
  if (key === "noise") {
    const choices = labelled([0, 0.1, 0.2, 0.3, 0.5, 0.7, 1]);
    return { title: "Noise", values: generator ? [value ?? 0] : [], choices };
  }
  if (generator)
    return {
      title: "Rows",
      values: [value],
      choices: labelled([10, 20, 50, 100, 200, 500, 1000, 2000]),
    };
  const sizes = [30, 100, 300, 1000, 3000, 10_000].filter((size) => size < run.data.rows);
  return {
    title: "Rows",
    values: [run.recipe.size],
    choices: [...labelled(sizes), ["All", undefined]],
  };
}

/** Each square, product and sine of the first three number columns. */
function derivedChoices(run: Run): Choice[] {
  const names = numberColumns(run)
    .slice(0, 3)
    .map(({ name }) => name);
  const pairs = names.flatMap((one, at) => names.slice(at + 1).map((other) => [one, other]));
  return [
    ...names.map((name): Choice => [`${name}²`, { type: "square", of: [name] }]),
    ...pairs.map((of): Choice => [of.join(" × "), { type: "product", of }]),
    ...names.map((name): Choice => [`sin ${name}`, { type: "sine", of: [name] }]),
  ];
}

/** Whether a choice of the schema's is one that this run could go on with. */
function suits(name: string, choice: unknown, { recipe }: Run): boolean {
  const type = valueAt(choice, ["type"]) ?? choice;
  if (name === "optimizer") return type !== "mutation";
  if (name !== "loss") return true;
  const output = (recipe.layers as Layer[]).at(-1)?.activation;
  const needs = { crossEntropy: "softmax", binaryCrossEntropy: "sigmoid", poisson: "exponential" };
  return (valueAt(needs, [`${type}`]) ?? output) === output;
}

function titleAt(path: Path): string {
  const [first, second] = path;
  const own = titleOf(path.at(-1));
  if (typeof second === "number") return `Layer ${second + 1}: ${own.toLowerCase()}`;
  if (first === "columns" && second)
    return path.length === 2 ? second : `${second}: ${own.toLowerCase()}`;
  return first === "split" && second ? `Split: ${own.toLowerCase()}` : own;
}

export function fieldOf(name: string, root: Schema, run: Run, session: TrainerSession): Field {
  const { recipe } = run;
  const network = Object.hasOwn(networkSettings, name) && networkSettings[name];
  if (network)
    return { ...networkField(name, root, run), values: network.read(recipe.layers as Layer[]) };
  if (rowSettings.includes(name)) return rowsField(name, run, session);

  const path = pathOf(name);
  if (schemasAt(root, path).length === 0) {
    const known = [
      ...Object.keys(networkSettings),
      ...rowSettings,
      ...Object.keys(root.properties ?? {}),
    ];
    const meant = nearest(name, known);
    throw mistake(
      `The show attribute has no "${name}".`,
      meant
        ? `Did you mean "${meant}"?`
        : `Choose from ${known.join(", ")}, or give a path such as optimizer.momentum.`,
    );
  }
  const [schema] = schemasAt(root, path, recipe);
  const applies = schema && isObject(valueAt(recipe, path.slice(0, -1)));
  const values = applies ? [valueAt(recipe, path) ?? schema.default] : [];
  const field = { title: titleAt(path), description: schema?.description, values };
  if (name === "derived")
    return { ...field, title: "Derived inputs", choices: derivedChoices(run), isList: true };
  if (schema?.items?.enum) return { ...field, choices: labelled(schema.items.enum), isList: true };
  return { ...field, choices: choicesIn(schema).filter(([, choice]) => suits(name, choice, run)) };
}
