import type { Recipe, RowObject } from "../../engine/index.ts";
import { readOptionsIn } from "../../engine/read-options.ts";
import { baseName, type Roles } from "./files.ts";
import type { Source } from "./project.ts";
import { block, recipeText } from "./recipe-text.ts";

export interface EmbedRequest {
  /** Where the author's site serves what `netling copy` wrote. */
  base: string;
  source: Source;
  /** The resolved recipe. */
  recipe: Recipe;
  /** The user's files, which the page will fetch by name. */
  files?: Roles;
  /** Rows to write into the page, in place of the data's file. */
  rows?: RowObject[];
  /** Likewise a text, as `inlineText` gave it. */
  text?: string;
  /** True for a preset whose data `netling copy` leaves out unless asked. */
  mnist?: boolean;
}

export interface Embed {
  html: string;
  /** The command that writes Netling's own files. */
  command: string;
  uploads: { path: string; purpose: string }[];
}

/** Why a base path will not work for the readers of a page, if it will not. */
export function baseFault(base: string): string | undefined {
  let url: URL;
  try {
    url = new URL(base, "https://site.invalid/");
  } catch {
    return "That is neither a path nor a web address.";
  }
  const loopback = /(^|\.)localhost\.?$|^127\.[\d.]+$|^0\.0\.0\.0$|^\[::(1|ffff:7f.*)?\]$/;
  if (
    loopback.test(url.hostname) ||
    !/^https?:$/.test(url.protocol) ||
    /^(localhost|127\.)\b/.test(base)
  ) {
    return "Readers cannot reach your computer. Give a path on your site, or a public address.";
  }
  return undefined;
}

function attribute(name: string, value: unknown): string {
  if (value === undefined) return "";
  const text = String(value).replace(/[&"<>\t\r\n]/g, (mark) => `&#${mark.charCodeAt(0)};`);
  return ` ${name}="${text}"`;
}

/** JSON inside a script that nothing in it can end. */
function script(json: string): string {
  const body = json.replaceAll("<", "\\u003c").replaceAll("\n", "\n    ");
  return `  <script type="application/json">\n    ${body}\n  </script>\n`;
}

/** A larger text makes a page too heavy. */
const inlineBytes = 500_000;

/** A file's text, if a script can hold it as it is. Plain text has no way to escape a script's end. */
export async function inlineText(file: File): Promise<string | undefined> {
  if (file.size > inlineBytes) return undefined;
  const text = await file.text().catch(() => "");
  return text && !/<\/script|<!--|[\0\ufffd]/i.test(text) ? text : undefined;
}

/** The attributes that name the user's files, and what each file is. */
function fileAttributes({ data, test }: Roles): [name: string, file: string, purpose: string][] {
  if (Array.isArray(data))
    return [["data", "data.zip", "a zip of the folder or files that you opened"]];
  const named = (set: Roles["test"], name: string, labels: string, what: string) => {
    if (!set) return [];
    const files = "images" in set ? [set.images, set.labels] : [set];
    return files.map((file, index): [string, string, string] => [
      index ? labels : name,
      baseName(file),
      `${index ? "the labels of " : ""}${what}`,
    ]);
  };
  return [
    ...named(data, "data", "labels", "your data"),
    ...named(test, "test", "test-labels", "your test set"),
  ];
}

/** The HTML that puts a set-up in another page, and the files that must be uploaded with it. */
export function writeEmbed({
  base,
  source,
  recipe,
  files,
  rows,
  text,
  mnist,
}: EmbedRequest): Embed {
  const folder = base && !base.endsWith("/") ? `${base}/` : base;
  const uploads = ["*.js", "engine/", "data/"].map((path, index) => ({
    path: folder + path,
    purpose: ["the tags", "the engine", "the examples' data"][index] as string,
  }));
  let attributes = "";
  if (source.kind === "preset") {
    const { size, noise, seed } = source.generation;
    attributes = [
      ["preset", source.preset],
      ["size", size],
      ["noise", noise],
      ["data-seed", seed],
    ]
      .map(([name, value]) => attribute(String(name), value))
      .join("");
  } else if (files) {
    for (const [name, file, purpose] of fileAttributes(files)) {
      if ((rows || text) && name === "data") continue;
      const model = source.kind === "model";
      attributes += attribute(model ? "model" : name, encodeURIComponent(file));
      uploads.push({
        path: file,
        purpose: `${model ? "your model" : purpose}, beside the page. Anyone can then download it`,
      });
    }
  }
  if (source.kind === "files" && !rows && !text) {
    const { dateOrder, ...others } = readOptionsIn(source.read);
    const options = Object.entries({ ...others, "date-order": dateOrder });
    attributes += options.map(([name, value]) => attribute(name, value)).join("");
  } else if (source.kind === "files") {
    attributes += attribute("missing", source.read.missing);
  }

  const table = rows
    ? script(
        block(
          rows.map((row) => JSON.stringify(row)),
          "[]",
        ),
      )
    : "";
  const plain = text ? `  <script type="text/plain">\n${text}\n  </script>\n` : "";
  const inside = source.kind === "model" ? "" : `\n${script(recipeText(recipe))}${table}${plain}`;
  return {
    html:
      `<script type="module"${attribute("src", `${folder}elements.js`)}></script>\n` +
      `<netling-trainer${attributes}>${inside}</netling-trainer>\n`,
    command: `netling copy netling${mnist ? " --mnist" : ""}`,
    uploads,
  };
}
