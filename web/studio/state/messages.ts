// The engine's messages speak of a recipe's keys. Here they speak of the page's menus.
import { titleOf } from "../../elements/shared/names.ts";
import { type Path, placeOf } from "./recipe.ts";

/** A setting's key: `clipNorm`, or one with its place, as `split.group`. Not part of a file's name. */
const key = /(?<![\w./-])(?:(?:split|optimizer|schedule)\.(\w+)|([a-z]+[A-Z]\w*))(?!\.?[\w/-])/g;

function withTitles(text: string): string {
  return text
    .replace(
      /layers\[(\d+)\](\.(?=\w))?/g,
      (_, index, dot) => `layer ${Number(index) + 1}${dot ? ", " : ""}`,
    )
    .replace(key, (_, inner, plain) => `“${titleOf(inner ?? plain)}”`)
    .replace(/(?<= to )(true|false)\b/g, (value) => `“${titleOf(value === "true")}”`);
}

/**
 * A message as a sentence, with layers counted from 1 and settings named as the forms have them.
 * It knows how keys are written, and none of the engine's sentences. What is in quotes is the user's.
 */
export function inWords(message: string): string {
  return message
    .replace(/^columns\.(.*?): /, 'Column "$1": ')
    .replace(/\{"type": "(\w+)"\}/g, (_, type) => `“${titleOf(type)}”`)
    .replace(/"[^"]*"|[^"]+/g, (part) => (part.startsWith('"') ? part : withTitles(part)))
    .replace(/^[a-z](?=[a-z]*:? )/, (letter) => letter.toUpperCase());
}

/** What a message says about exactly this place, or with `inside` about anything within it. */
export function faultAt(message: string | undefined, path: Path, inside = false) {
  const place = placeOf(path);
  if (message?.startsWith(`${place}: `)) return inWords(message.slice(place.length + 2));
  const within = message?.startsWith(`${place}.`) || message?.startsWith(`${place}[`);
  return inside && within ? message : undefined;
}
