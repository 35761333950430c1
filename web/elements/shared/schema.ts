import { isObject, valueAt } from "./recipe-paths.ts";
import { parseTypedNumber } from "./typed-number.ts";

/** The part of JSON Schema in which the engine describes a recipe. */
export interface Schema {
  type?: string;
  description?: string;
  default?: unknown;
  const?: unknown;
  enum?: unknown[];
  /** Known names of a string that is checked elsewhere, or a usual value of a number. */
  examples?: unknown[];
  minimum?: number;
  items?: Schema;
  /** Stands for the recipe's own kinds of layer, in a layer that holds others. */
  $ref?: string;
  properties?: Record<string, Schema>;
  required?: string[];
  additionalProperties?: Schema;
  /** Choices of different JSON types. */
  anyOf?: Schema[];
  /** Names one of several kinds of object in an `anyOf`. */
  title?: string;
  /** Objects told apart by their `type`. */
  oneOf?: Schema[];
  advanced?: boolean;
  /** Marks a layer that is only for images. */
  images?: boolean;
  /** Marks one that is only for sequences. */
  sequences?: boolean;
}

/** The values that can be picked from a list. */
export function namedValues(schema: Schema | undefined): unknown[] {
  if (!schema) return [];
  if (schema.anyOf) return schema.anyOf.flatMap(namedValues);
  if (schema.type === "boolean") return [true, false];
  if ("const" in schema) return [schema.const];
  return schema.enum ?? (schema.type === "string" ? schema.examples : undefined) ?? [];
}

/** The kinds of object that a schema allows, by the name in their `type`. */
export function variants(schema: Schema | undefined): Map<string, Schema> {
  const all = schema?.oneOf ?? schema?.anyOf?.flatMap((choice) => choice.oneOf ?? []) ?? [];
  return new Map(all.map((variant) => [String(variant.properties?.type?.const), variant]));
}

/** The schema of the settings inside `value`, an object. */
export function objectSchema(schema: Schema | undefined, value: unknown = {}): Schema | undefined {
  if (!isObject(value)) return undefined;
  const choices = plainObjects(schema);
  const typed = variants(schema).get(String(valueAt(value, ["type"])));
  const byKey = choices.find(({ required }) => required?.some((key) => key in value));
  return typed ?? byKey ?? choices[0];
}

/** The kinds of object without a `type` that a schema allows. */
export function plainObjects(schema: Schema | undefined): Schema[] {
  const choices = schema?.anyOf ?? (schema ? [schema] : []);
  return choices.filter((choice) => choice.type === "object" && !choice.oneOf);
}

/** The least object of a kind that the engine takes: its required settings, at sensible values. */
export function starter(schema: Schema): Record<string, unknown> {
  const settings = Object.entries(schema.properties ?? {})
    .filter(([key, setting]) => "const" in setting || schema.required?.includes(key))
    .map(([key, setting]) => [
      key,
      namedValues(setting)[0] ?? setting.examples?.[0] ?? setting.minimum,
    ]);
  return Object.fromEntries(settings);
}

/** What was typed, as a value. Anything else stays text, for the engine to explain. */
export function parseTyped(typed: string, whole: boolean): unknown {
  const text = typed.trim();
  if (!text) return undefined;
  const number = parseTypedNumber(text, whole);
  if (Number.isFinite(number)) return number;
  try {
    return JSON.parse(text.replace(/−(?=\d)/g, "-"));
  } catch {
    return text;
  }
}
