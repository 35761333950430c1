// Messages in which each setting's name leads to its control.
import { html } from "lit";
import { keysOf } from "../state/faults.ts";
import { phrasesOf, type Said } from "../state/messages.ts";
import { dataSettings, type Path, placeOf } from "../state/recipe.ts";
import type { Step } from "../state/studio.ts";
import { StudioElement } from "./element.ts";

/** A setting that a message names. One of a column may lack the column, which is among `names`. */
export interface Sought {
  path: Path;
  names: string[];
}

/** The column of an error's path, and the names that its message quotes. */
function namesIn(said: Said): string[] {
  const { message, path = "" } = typeof said === "string" ? { message: said } : said;
  const [key, column] = keysOf(path);
  if (key === "columns" && column) return [String(column)];
  return Array.from(message.matchAll(/"([^"]*)"/g), ([, name = ""]) => name);
}

function stepOf([key]: Path): Step {
  return key === "options" || dataSettings.includes(String(key)) ? "data" : "network";
}

/** A message in the page's words. Its links fire `seek-setting`, with a `Sought`. */
export function advice(said: Said) {
  return phrasesOf(said).map(({ text, path }) => {
    if (!path) return text;
    const seek = (event: Event) => {
      event.preventDefault();
      const detail: Sought = { path, names: namesIn(said) };
      const options = { detail, bubbles: true, composed: true };
      event.target?.dispatchEvent(new CustomEvent("seek-setting", options));
    };
    // It may stand in any view, whose styles know no links.
    return html`<a href="#${stepOf(path)}" .style=${"color:inherit"} @click=${seek}>${text}</a>`;
  });
}

async function rootsUnder(element: StudioElement, path: Path): Promise<ShadowRoot[]> {
  element.reveal(path);
  await element.updateComplete;
  const root = element.renderRoot as ShadowRoot;
  const parts = [...root.querySelectorAll("*")].filter((part) => part instanceof StudioElement);
  return [root, ...(await Promise.all(parts.map((part) => rootsUnder(part, path)))).flat()];
}

/** Puts the focus on a setting's control, or else on what holds it. False if neither is in `page`. */
async function focusSetting(page: StudioElement, path: Path): Promise<boolean> {
  const roots = await rootsUnder(page, path);
  const [control] = path
    .map((_, shorter) => placeOf(path.slice(0, path.length - shorter)))
    .flatMap((id) => roots.flatMap((root) => root.getElementById(id) ?? []));
  if (!control) return false;
  for (let around: Element | null = control; around; around = around.parentElement) {
    if (around instanceof HTMLDetailsElement) around.open = true;
  }
  control.scrollIntoView({ block: control.tabIndex < 0 ? "start" : "center" });
  control.focus({ preventScroll: true });
  return true;
}

/** Goes to a setting's control: on the open step if that has one, and else on the step that does. */
export async function seekSetting(page: StudioElement, { path, names }: Sought) {
  const columns = page.studio.bench?.data?.columns ?? [];
  const column = names.find((name) => columns.some((it) => it.name === name));
  const lacksColumn = path[0] === "columns" && column !== undefined && path[1] !== column;
  const whole = lacksColumn ? path.toSpliced(1, 0, column) : path;
  if (await focusSetting(page, whole)) return;
  page.studio.go(stepOf(path));
  await focusSetting(page, whole);
}
