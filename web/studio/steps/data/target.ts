import { css, html, nothing } from "lit";
import { classColour } from "../../../elements/shared/colours.ts";
import { histogram } from "../../../elements/shared/histogram.ts";
import {
  formatCount,
  formatNumber,
  formatPercent,
  plural,
} from "../../../engine/display/format.ts";
import { partNames, titleOf } from "../../../engine/display/names.ts";
import type { Plan, Recipe } from "../../../engine/index.ts";
import { splitShare } from "../../shared/menus.ts";
import { bars, type Choice, field, listOf, menu } from "../../shared/parts.ts";
import { settings } from "../../shared/setting.ts";
import {
  dataSettings,
  isObject,
  type Layer,
  layersOf,
  pick,
  placeOf,
  same,
  splitColumns,
  targetsOf,
  valueAt,
  withValue,
} from "../../state/recipe.ts";
import type { Studio } from "../../state/studio.ts";
import { withFittingOutput, withTargets } from "../../state/target.ts";
import type { Workbench } from "../../state/workbench.ts";
import { reconstructionFields } from "./reconstruction.ts";

const shownClasses = 10;
const parts = [
  ["train", "var(--n-accent)"],
  ["validation", "var(--n-validation)"],
  ["test", "var(--n-muted)"],
] as const;

export const targetStyles = css`
  .narrow { grid-template-columns: repeat(auto-fill, minmax(112px, 1fr)); gap: 10px; }
  .split { display: flex; gap: 2px; height: 12px; overflow: hidden; border-radius: 6px; }
  .legend { gap: 4px 18px; font-size: 13px; }
  .legend i { width: 9px; height: 9px; border-radius: 3px; }
  .values .histogram { height: 56px; }
`;

/** Changes what is predicted. Of a network that the user has shaped, only the output follows. */
export async function setTargets(studio: Studio, targets: string[], task?: Recipe["task"]) {
  const bench = studio.bench as Workbench;
  const before = layersOf(bench.chosen);
  const target = targets.length > 1 ? targets : targets[0];
  // The menus show this choice even if the engine refuses it.
  bench.draft.shown = withValue({ ...bench.recipe, target }, ["task"], task);
  // A network that writes or rebuilds has nothing in common with one that answers.
  const { task: present } = bench.chosen;
  if (["language", "reconstruction"].some((own) => (present === own) !== (task === own))) {
    return bench.startOver((chosen) => {
      const kept = withValue(pick(chosen, ["effort", "seed"]), ["target"], target);
      return withValue(kept, ["task"], task);
    });
  }
  await bench.rewrite((chosen, data) => {
    // A target cannot have an entry, so its own waits until it is an ordinary column again.
    const { project } = bench;
    const columns = {
      ...pick(project.suspendedColumns ?? {}, targetsOf(chosen)),
      ...chosen.columns,
    };
    project.suspendedColumns = pick(columns, targets);
    const recipe = withTargets({ ...chosen, columns }, data, targets, task);
    return withFittingOutput(recipe, data, bench.plan);
  });
  const text = changesToNetwork(before, layersOf(bench.chosen));
  if (text && !bench.fault && bench === studio.bench) {
    studio.say({ text, action: { label: "Undo", run: () => studio.bench?.undo() } });
  }
}

function changesToNetwork(before: Layer[], after: Layer[]): string | undefined {
  const output = after.at(-1);
  if (!output || same(before, after)) return undefined;
  const now = `${plural(output.units ?? 1, "neuron")}, ${titleOf(output.activation)}`;
  return [
    "The network keeps its hidden layers.",
    same(before.at(-1), output) ? "" : `Its output is now ${now}, to suit the target.`,
    same(before.slice(0, -1), after.slice(0, -1))
      ? ""
      : "Its first layer has other inputs now, so its given weights and connections are dropped.",
  ]
    .filter(Boolean)
    .join(" ");
}

function balance(bench: Workbench, plan: Plan) {
  const { classes } = plan;
  if (classes) {
    const total = classes.reduce((sum, { count }) => sum + count, 0);
    const rest = classes.length - shownClasses;
    const items = classes.slice(0, shownClasses).map(({ label, count }, index) => ({
      label: bench.preset?.labelNames?.[label] ?? label,
      size: count,
      text: `${formatCount(count)} · ${formatPercent(count / total, 0)}`,
      colour: classes.length > 4 ? undefined : classColour(index),
    }));
    return html`${bars(items, classes.length > 3 ? undefined : total)}${rest > 0 ? html`<p class="note">And ${formatCount(rest)} more classes.</p>` : nothing}`;
  }
  if (plan.task === "reconstruction") {
    return html`<p class="note">It squeezes each one into a short code, and rebuilds it from that. Those that come back badly are odd.</p>`;
  }
  if (plan.task === "multiLabel") {
    return html`<p class="note">Each is a yes or a no, and a row may have any number of them.</p>`;
  }
  const column = plan.columns.find(({ name }) => name === targetsOf(plan.recipe)[0]);
  if (!column?.histogram) return nothing;
  return html`<div class="values">
    ${histogram(column.histogram, `The values of ${column.name}`)}
    <p class="spread note"><span>${formatNumber(column.min)}</span><span>${formatNumber(column.max)}</span></p>
  </div>`;
}

/** Pictures and arrays come with their answers, if they have any. */
function arrayTask(studio: Studio, bench: Workbench) {
  const tasks: Choice<Recipe["task"]>[] = [
    [undefined, "Predict labels"],
    ["reconstruction", "Rebuild each one"],
  ];
  const current = bench.rebuilds ? "reconstruction" : undefined;
  return field(
    "Task",
    menu(tasks, current, (task) => setTargets(studio, [], task), { id: "task" }),
  );
}

/** What is predicted, and how its values are spread. */
export function targetCard(studio: Studio, bench: Workbench) {
  const { data, plan, recipe } = bench;
  const targets = targetsOf(recipe);
  const names = data?.columns.map(({ name }): Choice<string[]> => [[name], name]) ?? [];
  const { rebuilds } = bench;
  if (targets.length > 1) names.unshift([targets, targets.join(", ")]);
  if (rebuilds || targets.length === 0) names.unshift([[], "None"]);
  const tasks: Choice<Recipe["task"]>[] = [
    ["classification", "Classification"],
    ["regression", "Regression"],
  ];
  if (targets.length > 1) tasks.splice(0, 1, ["multiLabel", "Several labels"]);
  const { type } = data?.columns.find(({ name }) => name === targets[0]) ?? {};
  if (type === "category" || type === "text") tasks.push(["language", "Write more like it"]);
  tasks.push(["reconstruction", "Rebuild each row"]);
  if (!valueAt(recipe, ["task"])) tasks.unshift([undefined, "Automatic"]);
  const labels = plan?.classes?.map(({ label }): Choice<unknown> => [label, label]) ?? [];
  const positive = String(valueAt(recipe, ["positive"]));
  const own = ["target", "task", "positive", "columns", "derived", "context", "list", "split"];
  const rare = (key: string) =>
    dataSettings.includes(key) && !own.includes(key) && valueAt(recipe, [key]) !== undefined;
  return html`<section class="card"><fieldset class="stack" ?disabled=${Boolean(bench.from)}>
    <h3>${data?.kind === "table" || rebuilds ? "What to predict" : "Classes"}</h3>
    ${
      data?.kind === "table"
        ? html`<div class="fields">
            ${field(
              rebuilds ? "Label, not an input" : "Target",
              menu(
                names,
                targets,
                (chosen) => setTargets(studio, chosen, rebuilds ? "reconstruction" : undefined),
                { id: "target" },
              ),
            )}
            ${field(
              "Task",
              menu(tasks, recipe.task, (task) => setTargets(studio, targets, task), { id: "task" }),
            )}
            ${
              labels.length === 2
                ? field(
                    titleOf("positive"),
                    menu(labels, positive, (label) => bench.edit([["positive"], label]), {
                      id: "positive",
                    }),
                  )
                : nothing
            }
            ${rebuilds ? reconstructionFields(bench) : nothing}
          </div>`
        : html`<div class="fields">${arrayTask(studio, bench)}${rebuilds ? reconstructionFields(bench) : nothing}</div>`
    }
    ${plan && balance(bench, plan)}
    ${data?.kind === "table" ? settings(bench, studio.schema, [], rare) : nothing}
  </fieldset></section>`;
}

/** Which rows are learned from, and which are held back. */
export function splitCard(studio: Studio, bench: Workbench) {
  const { plan, data } = bench;
  const schema = studio.schema.properties?.split;
  const columns = data?.columns.map(({ name }): Choice<unknown> => [name, name]) ?? [];
  const byColumn = (key: "group" | "time") => {
    const path = ["split", key];
    const value = valueAt(bench.recipe, path) ?? false;
    const copies: Choice<unknown>[] = key === "group" ? [[true, "Identical rows"]] : [];
    if (isObject(value))
      copies.push([value, `Alike in ${listOf(splitColumns(bench.recipe, key))}`]);
    const control = menu(
      [[false, "No column"], ...copies, ...columns],
      value,
      (name) => bench.edit([path, name]),
      { id: placeOf(path) },
    );
    return html`<div title=${schema?.properties?.[key]?.description ?? nothing}>${field(titleOf(key), control)}</div>`;
  };
  const drawn = ["validation", "test", "group", "time"];
  const present = parts.filter(([part]) => plan?.rows[part]);
  return html`<section class="card stack">
    <h3>How the rows are split</h3>
    <div class="fields narrow">
      ${splitShare(bench, "validation")}${splitShare(bench, "test")}
      ${columns.length ? [byColumn("group"), byColumn("time")] : nothing}
    </div>
    <div class="split">
      ${present.map(([part, colour]) => html`<i .style=${`flex:${plan?.rows[part]};background:${colour}`}></i>`)}
    </div>
    <p class="row legend">
      ${present.map(
        ([part, colour]) =>
          html`<span class="key"><i .style=${`background:${colour}`}></i>${partNames[part]} <strong>${formatCount(plan?.rows[part] ?? 0)}</strong></span>`,
      )}
    </p>
    <p class="note">
      It learns from the training rows. Validation rows guide your choices, and test rows give the
      final score.${bench.test ? " The test rows are a separate set." : ""}
      ${bench.project.suspendedStopping && !plan?.rows.validation ? "Early stopping is off until there are validation rows again." : nothing}
    </p>
    ${settings(bench, schema, ["split"], (key) => !drawn.includes(key))}
  </section>`;
}
