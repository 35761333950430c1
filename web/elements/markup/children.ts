// What stands inside a tag, and is not used as its author meant.
import { authorsViews } from "../trainer/layout.ts";
import { contentOf, type Setup, usedScripts } from "../trainer/setup.ts";

const startOfJson = /(^|\n)\s*(\[\s*)?\{\s*["'“‘]?[\w -]+["'”’]?\s*:/;

/** Whether a text is a header and at least two rows with numbers, all with as many cells. */
function isTable(text: string): boolean {
  const lines = text.trim().split(/\s*\n\s*/, 20);
  const rows = lines.map((line) => line.split(/[,;\t]/));
  const width = rows[0]?.length ?? 0;
  const hasNumber = (row: string[]) => row.some((cell) => /^ ?-?[\d.]+$/.test(cell));
  return (
    width > 1 &&
    rows.length > 2 &&
    rows.slice(1).every((row) => row.length === width && hasNumber(row))
  );
}

function scriptFor(text: string): string | undefined {
  if (startOfJson.test(text)) return '<script type="application/json">';
  return isTable(text) ? '<script type="text/csv">' : undefined;
}

/** The texts under `node`, apart from scripts, and from code that is there for readers to see. */
function looseTexts(node: Node, shown: boolean): string[] {
  if (node instanceof Text) return [node.data];
  const skipped = `script, style, netling-trainer${shown ? ", pre, code" : ""}`;
  if (!(node instanceof Element) || node.matches(skipped)) return [];
  // Markdown may have cut the text up with marks for code, emphasis and line breaks.
  if (!shown && !node.querySelector(skipped)) return [node.textContent];
  return [...node.childNodes].flatMap((child) => looseTexts(child, shown));
}

export function bareText(trainer: Element): string[] {
  const shown: Node[] = authorsViews(trainer);
  return [...trainer.childNodes]
    .flatMap((child) => looseTexts(child, shown.includes(child)))
    .flatMap((text) => {
      const script = scriptFor(text);
      const start = text.trim().replace(/\s+/g, " ").slice(0, 30);
      return script ? `The text that starts “${start}” is not read. Put it in a ${script}.` : [];
    });
}

export function unusedScripts(trainer: Element, setup: Setup): string[] {
  const used = usedScripts(trainer);
  return [...trainer.querySelectorAll("script")].flatMap((script) => {
    if (script.closest("netling-trainer") !== trainer) return [];
    const content = contentOf(script);
    if (!content) {
      const needed =
        /^(|text\/json|json|csv|application\/csv)$/i.test(script.type) && scriptFor(script.text);
      return needed ? `A <script> in the trainer is not read. Make it a ${needed}.` : [];
    }
    if (setup.model) return `The inline ${content} has no effect: a saved model is shown as it is.`;
    return used.includes(script)
      ? []
      : `The trainer already has its ${content}, so a second <script> is not read. Keep one.`;
  });
}

export function scriptsOutsideTrainer(view: Element): string[] {
  const stray =
    !view.closest("netling-trainer") &&
    [...view.querySelectorAll("script")].some(
      (script) => contentOf(script) && !script.closest("netling-trainer"),
    );
  return stray ? ["A recipe or data is read only inside a <netling-trainer>. Move it there."] : [];
}

/** HTML ignores the slash of `<tag />`, so whatever follows ends up inside it. */
export function unclosed(tag: Element, inner: Element | null | undefined): string[] {
  const name = tag.localName;
  return inner
    ? [
        `<${inner.localName}> is inside <${name}>. In HTML, "/>" does not close a tag: write <${name}></${name}>.`,
      ]
    : [];
}
