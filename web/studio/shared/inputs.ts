import { html, nothing } from "lit";
import { setEncoding } from "../state/columns.ts";
import { isObject, same, targetsOf, valueAt } from "../state/recipe.ts";
import type { Workbench } from "../state/workbench.ts";

interface Switch {
  label: string;
  on: boolean;
  flip: () => unknown;
}

/** A switch for a derived input: for one kind of them on `of`, or without `of` for the whole kind. */
function derived(bench: Workbench, label: string, type: string, of: string[] | string): Switch {
  const all: unknown[] = [valueAt(bench.recipe, ["derived"]) ?? []].flat();
  const matches = (item: unknown) =>
    isObject(item) && item.type === type && (typeof of === "string" || same(item.of, of));
  const on = all.some(matches);
  const next = on
    ? all.filter((item) => !matches(item))
    : [...all, typeof of === "string" ? of : { type, of }];
  return { label, on, flip: () => bench.edit([["derived"], next]) };
}

/** With two number columns each input has a switch, the columns' own too. With more, each kind has. */
export function inputSwitches(bench: Workbench) {
  const targets = targetsOf(bench.recipe);
  const columns = bench.plan?.columns.filter(({ name }) => !targets.includes(name)) ?? [];
  const numbers = columns.filter(({ type }) => type === "number").map(({ name }) => name);
  if (!numbers.length || bench.rebuilds || bench.from) return nothing;

  const plain = (name: string): Switch => {
    const path = ["columns", name];
    const on = valueAt(bench.recipe, path) !== "ignore";
    const usual = valueAt(bench.preset?.recipe, path) ?? "standardize";
    return { label: name, on, flip: () => setEncoding(bench, name, on ? "ignore" : usual) };
  };
  const single = columns.length === 2 && numbers.length === 2 && numbers.join("").length < 6;
  const switches = single
    ? [
        ...numbers.map(plain),
        ...numbers.map((name) => derived(bench, `${name}²`, "square", [name])),
        derived(bench, numbers.join("·"), "product", numbers),
        ...numbers.map((name) => derived(bench, `sin ${name}`, "sine", [name])),
      ]
    : [
        derived(bench, "Squares", "square", "squares"),
        ...(numbers.length > 1 ? [derived(bench, "Products", "product", "product")] : []),
        derived(bench, "Sines", "sine", "sines"),
      ];
  return html`<div class="row switches" role="group" aria-label="Inputs">
    <span class="note">${single ? "Inputs" : "Extra inputs"}</span>
    ${switches.map(({ label, on, flip }) => html`<button class="chip" aria-pressed=${on} @click=${flip}>${label}</button>`)}
  </div>`;
}
