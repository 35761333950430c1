// Attributes are checked against what each element declares, so a new one is known by itself.
import type { LitElement } from "lit";
import { nearest } from "./spelling.ts";

/** Those that HTML allows on any element. The browser knows most as properties that can be set. */
const standard = new Set(
  `class role is part exportparts xmlns popover inert nonce anchor autocapitalize autocorrect
  enterkeyhint virtualkeyboardpolicy writingsuggestions itemid itemprop itemref itemscope itemtype
  about property resource typeof vocab`.split(/\s+/),
);
for (const { prototype } of [Element, HTMLElement]) {
  for (const [name, { set }] of Object.entries(Object.getOwnPropertyDescriptors(prototype)))
    if (set) standard.add(name.toLowerCase());
}

/** Left on elements by frameworks and site generators. */
const foreign = [
  /^(aria|data|v|x|hx|ng|i18n|sveltekit|up|b)-/,
  /^on|^(key|ref|i18n|markdown|suppresshydrationwarning)$/,
  // Such as :preset, @click, [pace], (ready), #name, *ngIf, _ngcontent-c1, client:load and x.prop.
  /^[^a-z]|[:.$]/,
];

function unknown(tag: Element, name: string, known: string[]): string | undefined {
  if (known.includes(name) || standard.has(name) || foreign.some((form) => form.test(name))) return;
  const start = `<${tag.localName}> has no attribute "${name}".`;
  const meant = nearest(name, known);
  if (meant) return `${start} Did you mean "${meant}"?`;
  // In an Angular template, any name can be a directive's.
  if (tag.getAttributeNames().some((other) => other.startsWith("_ng"))) return;
  const recipe =
    tag.localName === "netling-trainer"
      ? ' Settings of training go in a recipe inside it, as in <script type="application/json">{ "epochs": 5 }</script>.'
      : "";
  return `${start}${recipe} Its attributes are: ${known.join(", ")}.`;
}

/** What is wrong with the names of a tag's attributes, and with values that it would quietly misread. */
export function attributeMistakes(tag: LitElement): string[] {
  const { observedAttributes: known, elementProperties } = tag.constructor as typeof LitElement;
  return [...tag.attributes].flatMap(({ name, value }) => {
    const isSwitch = elementProperties.get(name)?.type === Boolean;
    if (isSwitch && /^(false|no|off|none|null|undefined|0)$/i.test(value.trim())) {
      return `${name}="${value}" turns ${name} on, as any value does. To turn it off, leave the attribute out.`;
    }
    if (name === "count" && known.includes(name) && Number(value) % 1) {
      return `The count attribute must be a whole number, not "${value}".`;
    }
    return unknown(tag, name, known) ?? [];
  });
}
