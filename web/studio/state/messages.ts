// The engine's messages speak of a recipe's keys and values. Here they speak of the page's controls.
// This knows the settings' names and how messages mention one, and none of the engine's sentences.
import { titleOf } from "../../elements/shared/names.ts";
import { type Path, placeOf } from "./recipe.ts";
import { labelOf, settingPaths, settingValues, titleAt } from "./vocabulary.ts";

/** A part of a message. One that names a setting has that setting's path. */
export interface Phrase {
  text: string;
  path?: Path;
}

/** What a message may say of the API, and what stands for that in the page. */
const equivalents: [RegExp, string][] = [
  [/\(refit\)/g, "(set split.validation and split.test to 0)"],
  [/, or dispose of [^.]*/g, ""],
  [/\{"type": ("\w+")\}/g, "$1"],
  [/^options\./, ""],
];

/** Something in quotes, or a word with whatever makes it a path or a file's name. */
const tokens = /("[^"]*"|“[^”]*”|\w(?:[\w/-]|\[\d+\]|[.:](?=[\w/]))*)/;

/** A key that is also an ordinary word, as `test` is, names its setting only between such words. */
const mentions: [before: RegExp, after: RegExp][] = [
  [/^$/, /^: /],
  [/\($/, /^\)/],
  [
    /\b(set|leave|under|setting is|another|(?<!or )more) (the )?$/i,
    /^([.,;:)]|$| (to|out|above|or|and|may) ?| \()/,
  ],
  [/(\b(the|its|it as)|[,”] (and|or)) $/, /^ to ("|true|false|\d|lead)/],
];

/** Quotes hold the user's own words, except where a message tells which value to take. */
const offersValue = /(\b(to|use|choose)|”(,| or|, or)?) $/i;

function looksLikeCode(word: string): boolean {
  return /[a-z][A-Z]|[a-z]\d[a-z]/.test(word) || /^(dmy|mdy|ymd)$/.test(word);
}

function quoted(label: string, path?: Path): Phrase {
  return { text: `“${label}”`, path };
}

function settingAt(word: string): Phrase[] | undefined {
  const [, index, inLayer] = /^layers\[(\d+)\](?:\.(\w+).*)?$/.exec(word) ?? [];
  if (index) {
    const layer = `layer ${Number(index) + 1}`;
    if (!inLayer) return [{ text: layer }];
    return [{ text: `${layer}, ` }, quoted(titleOf(inLayer), ["layers", Number(index), inLayer])];
  }
  const keys = word.replace(/\[\d+\]/g, "").split(".");
  if (!keys.every((key) => settingPaths.has(key))) return undefined;
  const path = keys.length > 1 ? keys : (settingPaths.get(word) ?? keys);
  return [quoted(titleAt(path), path)];
}

function valueIn(token: string, before: string, ofDecimal: boolean): Phrase[] | undefined {
  const value = token.slice(1, -1);
  const offered = offersValue.test(before) || /^(Column "[^"]*".*?: )?$/.test(before);
  if (offered && ofDecimal && /^[.,]$/.test(value))
    return [quoted(value === "." ? "Point" : "Comma")];
  const known = settingValues.has(value) && (looksLikeCode(value) || (offered && before !== ""));
  return known ? [quoted(labelOf(value))] : undefined;
}

/** A message with layers counted from 1, and settings and values named as the controls have them. */
export function phrasesOf(message: string): Phrase[] {
  const text = equivalents
    .reduce((text, [pattern, equivalent]) => text.replace(pattern, equivalent), message)
    .replace(/^columns\.(.*?): /, (_, place: string) => {
      const [, name, key = ""] = /^(.*)\.(\w+)$/.exec(place) ?? [];
      if (settingPaths.get(key)?.[0] !== "columns") return `Column "${place}": `;
      return key === "encode" ? `Column "${name}": ` : `Column "${name}", columns.${key}: `;
    })
    .replace(/^classWeights\.(.*?): /, 'classWeights of "$1": ');
  const parts = text.split(tokens);
  const phrases: Phrase[] = [];
  let before = "";

  const translate = (token: string, after: string): Phrase[] | undefined => {
    if (token.startsWith('"')) {
      const ofDecimal = phrases.some(({ path }) => path?.at(-1) === "decimal");
      return valueIn(token, before, ofDecimal);
    }
    if (/^(true|false)$/.test(token) && /\b(to|With) $/.test(before)) {
      return [quoted(titleOf(token === "true"))];
    }
    const isCode = looksLikeCode(token) || /[.[]/.test(token);
    const named = isCode || mentions.some(([a, b]) => a.test(before) && b.test(after));
    const setting = named ? settingAt(token) : undefined;
    return setting ?? (isCode && settingValues.has(token) ? [quoted(labelOf(token))] : undefined);
  };
  for (const [at, part] of parts.entries()) {
    const said = (at % 2 && translate(part, parts.slice(at + 1, at + 7).join(""))) || [
      { text: part },
    ];
    phrases.push(...said);
    before = (before + said.map(({ text }) => text).join("")).slice(-200);
  }
  return tidied(phrases);
}

/** Joins plain text, starts the sentence with a capital, and makes `the rate (“Rate”)` just `“Rate”`. */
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
    const spelt = `the ${titleAt(phrase.path).toLowerCase()} (`;
    closing = last.text.endsWith(spelt);
    last.text = closing
      ? last.text.slice(0, -spelt.length)
      : last.text.replace(/\b(the|an?) $/, "");
    joined.push(phrase, { text: "" });
  }
  const [first] = joined as [Phrase];
  first.text = first.text.replace(/^[a-z](?=[a-z]*:? )/, (letter) => letter.toUpperCase());
  return joined;
}

export function inWords(message: string): string {
  return phrasesOf(message)
    .map(({ text }) => text)
    .join("");
}

/** Whether a message names an option for reading a file. */
export function namesReading(message: string): boolean {
  return phrasesOf(message).some(({ path }) => path?.[0] === "read");
}

/** What a message says about exactly this place, or with `inside` about anything within it. */
export function faultAt(message: string | undefined, path: Path, inside = false) {
  const place = placeOf(path);
  if (message?.startsWith(`${place}: `)) {
    // Once more, so that what is left starts with a capital.
    return inWords(inWords(message).slice(inWords(`${place}: `).length));
  }
  const within = message?.startsWith(`${place}.`) || message?.startsWith(`${place}[`);
  return inside && within ? message : undefined;
}
