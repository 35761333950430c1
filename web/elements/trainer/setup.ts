import type { ReadOptions, Recipe } from "../../engine/index.ts";
import { marksIn } from "../../engine/read-options.ts";
import { choice, messageOf, mistake, numberFrom } from "../shared/mistakes.ts";

/** What a trainer's attributes and child scripts ask for. */
export interface Setup {
  model?: string;
  preset?: string;
  size?: number;
  noise?: number;
  dataSeed?: number;
  data?: string;
  labels?: string;
  test?: string;
  testLabels?: string;
  /** The text of inline data. */
  inline?: string;
  read: ReadOptions;
  /** Settings that replace the preset's. With a `version` it is whole, and replaces them all. */
  recipe: Recipe;
}

/** A change to one of these starts the trainer afresh. */
export const setupAttributes = [
  ...["model", "preset", "size", "noise", "data-seed", "data", "labels", "test", "test-labels"],
  ...[
    "like",
    "target",
    "base",
    "seed",
    "separator",
    "header",
    "decimal",
    "date-order",
    "missing",
    "encoding",
    "sheet",
    "fit",
    "kind",
  ],
];

const dataTypes = ["text/csv", "text/tab-separated-values", "text/plain"];

/** Takes off the indentation that a script has from the HTML around it. */
function dedent(text: string): string {
  const lines = text.replace(/^\s*\n|\n\s*$/g, "").split("\n");
  const indent = lines[0]?.match(/^[ \t]*/)?.[0] ?? "";
  const indented = lines.every((line) => line.startsWith(indent) || !line.trim());
  return (indented ? lines.map((line) => line.slice(indent.length)) : lines).join("\n");
}

function parseRecipe(text: string): Recipe {
  let recipe: unknown;
  try {
    recipe = JSON.parse(text);
  } catch (error) {
    throw mistake(`The recipe is not valid JSON: ${messageOf(error)}`);
  }
  if (typeof recipe === "object" && recipe) return recipe as Recipe;
  throw mistake('The recipe must be an object, such as { "target": "species" }.');
}

/** What a script holds, going by its type. */
export function contentOf({ type, text }: HTMLScriptElement): "recipe" | "data" | undefined {
  const essence = type.replace(/;.*/, "").trim().toLowerCase();
  if (essence === "application/json") return /^\s*\[/.test(text) ? "data" : "recipe";
  return dataTypes.includes(essence) ? "data" : undefined;
}

/**
 * A trainer's own children and, for what those and its attributes leave unsaid, the first script
 * further in. Markdown wraps scripts, and so does a view that was written as `<netling-curves />`.
 */
export function usedScripts(trainer: Element): HTMLScriptElement[] {
  const used = [...trainer.querySelectorAll<HTMLScriptElement>(":scope > script")];
  const given = new Set([undefined, ...used.map(contentOf)]);
  if (trainer.getAttribute("data")) given.add("data");
  for (const script of trainer.getAttribute("model") ? [] : trainer.querySelectorAll("script")) {
    if (given.has(contentOf(script)) || script.closest("netling-trainer") !== trainer) continue;
    given.add(contentOf(script));
    used.push(script);
  }
  return used;
}

function readScripts(trainer: Element): { inline?: string; recipe: Recipe } {
  const texts: { recipe?: string; data?: string } = {};
  for (const script of usedScripts(trainer)) {
    const content = contentOf(script);
    if (!content) {
      throw mistake(
        'A <script> in a trainer needs type="application/json" for a recipe or rows, or type="text/csv" for a table.',
      );
    }
    if (content in texts) {
      throw mistake(
        `The trainer has two scripts with ${content === "recipe" ? "a recipe" : content}.`,
        "Keep one.",
      );
    }
    texts[content] = dedent(script.text);
  }
  return { inline: texts.data, recipe: parseRecipe(texts.recipe ?? "{}") };
}

/** The element that a trainer's `like` names. */
export function originalOf(trainer: Element): Element | null | undefined {
  const id = trainer.getAttribute("like");
  return id ? (trainer.getRootNode() as Partial<Document>).getElementById?.(id) : undefined;
}

function overlaid<Values extends object>(under: Values, over: Values): Values {
  const stated = Object.entries(over).filter(([, value]) => value !== undefined);
  return { ...under, ...Object.fromEntries(stated) };
}

function ownSetup(trainer: Element): Setup {
  const read = <Value>(name: string, parse: (name: string, value: string) => Value) => {
    const value = trainer.getAttribute(name);
    return value === null ? undefined : parse(name, value);
  };
  const text = (name: string) => read(name, (_, value) => value || undefined);
  const number = (name: string) => read(name, (_, value) => numberFrom(name, value, 0));
  const word = <Word extends string>(name: string, known: readonly Word[]) =>
    read(name, (_, value) => choice(name, value, known));

  const { inline, recipe } = readScripts(trainer);
  const header = word("header", ["true", "false"]);
  const setup: Setup = {
    model: text("model"),
    preset: text("preset"),
    size: number("size"),
    noise: number("noise"),
    dataSeed: number("data-seed"),
    data: text("data"),
    labels: text("labels"),
    test: text("test"),
    testLabels: text("test-labels"),
    inline,
    read: {
      separator: text("separator"),
      header: header && header === "true",
      decimal: word("decimal", [".", ","]),
      dateOrder: word("date-order", ["dmy", "mdy", "ymd"]),
      missing: read("missing", (_, value) => marksIn(value)),
      encoding: text("encoding"),
      sheet: text("sheet"),
      fit: word("fit", ["crop", "pad", "stretch"]),
      kind: word("kind", ["table", "text"]),
    },
    recipe,
  };
  recipe.target = text("target") ?? recipe.target;
  recipe.seed = number("seed") ?? recipe.seed;
  recipe.base = text("base") ?? recipe.base;
  for (const key of ["target", "seed", "base"] as const)
    if (recipe[key] === undefined) delete recipe[key];
  return setup;
}

export function readSetup(trainer: Element): Setup {
  let setup = ownSetup(trainer);
  if (trainer.getAttribute("like")) {
    const original = originalOf(trainer);
    if (!original?.matches("netling-trainer:not([like])")) {
      throw mistake("The like attribute needs the id of a trainer that has no like itself.");
    }
    const under = ownSetup(original);
    const recipe = overlaid(under.recipe, setup.recipe);
    setup = { ...overlaid(under, setup), read: overlaid(under.read, setup.read), recipe };
  }

  const { inline } = setup;
  const trains = setup.preset || setup.data || inline !== undefined;
  if (!trains && !setup.model) {
    throw mistake(
      "The trainer has nothing to learn from.",
      'Give it a preset (preset="xor"), the address of a file (data="flowers.csv"), a <script type="text/csv"> or a saved model (model="flowers.safetensors").',
    );
  }
  if (trains && setup.model) {
    throw mistake(
      "A trainer shows a saved model or trains on data, not both.",
      "Remove one of them.",
    );
  }
  if (setup.data && inline !== undefined) {
    throw mistake("The trainer has both a data attribute and inline data.", "Keep one.");
  }
  return setup;
}
