// The starting values that an author gives a form.

import { sameName } from "../../engine/display/names.ts";
import type { InputColumn } from "../../engine/index.ts";
import { choice, messageOf, mistake } from "../shared/mistakes.ts";
import { parseTypedNumber } from "../shared/typed-number.ts";

function entriesOf(values: string | object): [string, unknown][] {
  const expected = 'The values attribute must be a JSON object, such as {"Age": 40}';
  let parsed: unknown;
  try {
    parsed = typeof values === "string" ? JSON.parse(values) : values;
  } catch (error) {
    throw mistake(`${expected}: ${messageOf(error)}`);
  }
  if (parsed && typeof parsed === "object" && !Array.isArray(parsed)) return Object.entries(parsed);
  throw mistake(`${expected}, not ${JSON.stringify(parsed)}.`);
}

function isDate(text: string): boolean {
  return new Date(text).toJSON()?.slice(0, 10) === text;
}

/** A value as its field's text, if the column can hold it. */
function textFor({ type, categories }: InputColumn, value: unknown): string | undefined {
  if ((value ?? "") === "") return "";
  if (typeof value === "object") return undefined;
  const text = String(value);
  if (type === "text") return text;
  if (categories) return categories.includes(text) ? text : undefined;
  if (type === "date") return isDate(text.slice(0, 10)) ? text.slice(0, 10) : undefined;
  return Number.isNaN(parseTypedNumber(text)) ? undefined : text;
}

/** A category that is spelt a little differently, or cut short as Male is to M. */
function categoryFor(wanted: string, categories: string[] = []): string | undefined {
  const short = categories.filter(
    (name) => /^\p{L}+$/u.test(name) && wanted.toLowerCase().startsWith(name.toLowerCase()),
  );
  return sameName(wanted, categories) ?? (short.length === 1 ? short[0] : undefined);
}

/** Each given field's text, and what is wrong with the entries that were left out. */
export function startingValues(values: string | object, columns: InputColumn[]) {
  const names = columns.map(({ name }) => name);
  const texts = new Map<string, string>();
  const faults: string[] = [];
  for (const [name, value] of entriesOf(values)) {
    const column = columns[names.indexOf(choice("values", name, names))] as InputColumn;
    const text = textFor(column, value);
    if (text !== undefined) {
      texts.set(name, text);
      continue;
    }
    if (column.categories) choice("values", String(value), column.categories);
    const expected = column.type === "date" ? 'a date, such as "2024-03-31"' : `a ${column.type}`;
    faults.push(
      `The values attribute gives ${name} ${JSON.stringify(value)}, but that column needs ${expected}.`,
    );
  }
  return { texts, faults };
}

/** The same on a reader's own file, which the author could not know: what does not fit is left out. */
export function fittingValues(values: string | object, columns: InputColumn[]) {
  const names = columns.map(({ name }) => name);
  const texts = new Map<string, string>();
  for (const [wanted, value] of entriesOf(values)) {
    const name = sameName(wanted, names);
    const column = columns.find((column) => column.name === name);
    const text =
      column && (textFor(column, value) ?? categoryFor(String(value), column.categories));
    if (column && text !== undefined) texts.set(column.name, text);
  }
  return { texts, faults: [] };
}
