// The engine's texts name a recipe's keys and values. Here they get the labels of the page's controls.
// A name is known from an error's path or from the schema, and never from the sentence around it.
import type { ErrorDetails } from "../../engine/index.ts";
import { complaintOf, keysOf } from "./faults.ts";
import { type Path, placeOf } from "./recipe.ts";
import { isValue, labelOf, type Setting, settingsByKey, titleAt } from "./vocabulary.ts";

/** A note, a description or an error. */
export type Said = string | (Partial<ErrorDetails> & { message: string });

/** A part of a message. One that names a setting has that setting's path. */
export interface Phrase {
  text: string;
  path?: Path;
}

/** A typed object, something in quotes, or a word with whatever makes it a path or a file's name. */
const tokens = /(\{"type": "\w+"\}|"[^"]*"|“[^”]*”|\w(?:[\w/-]|\[\d+\]|[.:](?=[\w/]))*)/;

/** What stands in the page for an option that only the API has. */
const substitutes = new Map([["refit", "set split.validation and split.test to 0"]]);

/** The engine's own remedy includes freeing objects, which the page does by itself. */
const memoryRemedy = "Use fewer rows, a smaller network or a smaller batch.";

/** Whether a word can only be a name from a recipe, as `batchSize`, `conv2d` and `split.test` can. */
function isIdentifier(word: string): boolean {
  return /^\w/.test(word) && /[a-z][A-Z]|[a-z]\d[a-z]|[.[]/.test(word);
}

function quoted(label: string, path?: Path): Phrase {
  return { text: `“${label}”`, path };
}

/** A place in the page's words, with layers counted from 1. */
function placeAt(path: Path): Phrase[] | undefined {
  const [first, second, third] = path;
  const setting = quoted(titleAt(path), path);
  const part = (text: string, whole: boolean) =>
    whole ? [{ text }] : [{ text: `${text}, ` }, setting];
  if (first === "layers" && typeof second === "number") {
    const indexes = path.filter((key, at) => typeof key === "number" && path[at - 1] === "layers");
    const number = indexes.map((index) => Number(index) + 1).join(".");
    return part(`layer ${number}`, path.length === 2 * indexes.length);
  }
  if (first === "columns" && second) {
    return part(`column "${second}"`, !third || third === "encode");
  }
  if (first === "classWeights" && second) {
    return [quoted(titleAt([first]), [first]), { text: ` of "${second}"` }];
  }
  const keys = path.filter((key) => typeof key === "string");
  const known = keys.every((key) => key === "options" || settingsByKey.has(key));
  const full = keys.length > 1 ? keys : settingsByKey.get(keys[0] ?? "")?.path;
  return known && full && titleAt(full) ? [quoted(titleAt(full), full)] : undefined;
}

function valueIn(setting: Setting | undefined, token = ""): unknown {
  return setting?.values.get(token.replace(/^\{"type": |\}$/g, ""));
}

/** The setting that a path leads to. That of a column is the choice of its use. */
function settingAt(path: Path): Setting | undefined {
  const isUse = path[0] === "columns" && path.length === 2;
  return settingsByKey.get(isUse ? "columns" : String(path.findLast((key) => key !== Number(key))));
}

/**
 * Labels the names in `text`, which is about the setting at `about` until it names another.
 *
 * A key that is also an ordinary word counts only two words from one of its values, as in
 * `task to "regression"`, or before its `true` or `false`. So does the last mention of `sought`.
 */
function labelled(text: string, about: Path, sought?: unknown): Phrase[] {
  const parts = text.split(tokens);
  const soughtAt = sought ? parts.lastIndexOf(String(sought)) : -1;
  const twoWords = 4;
  let subject = settingAt(about);
  return parts.flatMap((part, at): Phrase[] => {
    if (at % 2 === 0) return [{ text: part }];
    const [before, after = ""] = [parts[at - twoWords], parts[at + twoWords]];
    const substitute = substitutes.get(part);
    if (substitute && parts[at - 1]?.endsWith("(")) return labelled(substitute, []);

    const value = valueIn(subject, part) ?? valueIn(settingsByKey.get(after), part);
    if (value !== undefined) return [quoted(labelOf(value))];
    const nearby = [before, after, ...parts.slice(at).filter((it) => /^(true|false)$/.test(it))];
    const hasValue = nearby.some((it) => valueIn(settingsByKey.get(part), it) !== undefined);
    const place = (isIdentifier(part) || hasValue || at === soughtAt) && placeAt(keysOf(part));
    if (place) {
      subject = settingAt(keysOf(part));
      return place;
    }
    const name = part.replaceAll('"', "");
    return [isIdentifier(name) && isValue(name) ? quoted(labelOf(name)) : { text: part }];
  });
}

/** Joins plain text, starts with a capital, and makes `rate (“Rate”)` just `“Rate”`. */
function tidied(phrases: Phrase[]): Phrase[] {
  const joined: Phrase[] = [{ text: "" }];
  let closing = false;
  for (const phrase of phrases) {
    const last = joined.at(-1) as Phrase;
    if (!phrase.path) {
      last.text += closing ? phrase.text.replace(/^\)/, "") : phrase.text;
      closing = false;
      continue;
    }
    const spelt = `${titleAt(phrase.path).toLowerCase()} (`;
    closing = last.text.endsWith(spelt);
    if (closing) last.text = last.text.slice(0, -spelt.length);
    joined.push(phrase, { text: "" });
  }
  const [first] = joined as [Phrase];
  first.text = first.text.replace(/^[a-z](?=[a-z]*:? )/, (letter) => letter.toUpperCase());
  return joined;
}

/** A text with its settings and values named as the controls have them. */
export function phrasesOf(said: Said): Phrase[] {
  const fault = typeof said === "string" ? { message: said } : said;
  const { code, path = "", remedy = "" } = fault;
  const keys = keysOf(path);
  const complaint = complaintOf(fault);
  const text = complaint ?? fault.message;
  const problem = text.slice(0, text.length - remedy.length);
  const advice = code === "out-of-memory" && remedy ? memoryRemedy : remedy;
  const place = [...(placeAt(keys) ?? [{ text: path }]), { text: ": " }];
  return tidied([
    ...(complaint === undefined ? [] : place),
    ...labelled(problem, keys),
    ...labelled(advice, keys, complaint === undefined ? keys.at(-1) : undefined),
  ]);
}

function textOf(phrases: Phrase[]): string {
  return phrases.map(({ text }) => text).join("");
}

export function inWords(said: Said): string {
  return textOf(phrasesOf(said));
}

/** What is wrong with exactly this setting, to be shown beside its control. */
export function faultAt(fault: ErrorDetails | undefined, path: Path): string | undefined {
  const complaint = fault?.path === placeOf(path) ? complaintOf(fault) : undefined;
  return complaint && textOf(tidied(labelled(complaint, path)));
}
