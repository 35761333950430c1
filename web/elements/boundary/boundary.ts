import { css, html, nothing } from "lit";
import { property, state } from "lit/decorators.js";
import { formatDate, formatNumber, formatPercent } from "../../engine/display/format.ts";
import { endLabels } from "../../engine/display/ticks.ts";
import type { InputColumn, Run } from "../../engine/index.ts";
import { define, emit } from "../shared/define.ts";
import { choice, NothingToShow } from "../shared/mistakes.ts";
import { onElement } from "../shared/on-element.ts";
import { type Axis, plot, plotStyles } from "../shared/plot.ts";
import {
  axisOf,
  classNames,
  isPlanar,
  isRun,
  numberColumns,
  type Source,
  settingsOf,
  thresholdOf,
} from "../shared/source.ts";
import { View } from "../shared/view.ts";
import { classLabel, menu, numberField } from "../shared/widgets.ts";
import {
  borders,
  drawClasses,
  drawPoints,
  drawValues,
  type Field,
  gridSize,
  regionsOf,
} from "./draw.ts";
import { type Point, requestPoints } from "./points.ts";
import { type Place, target, targetStyles } from "./target.ts";

/** Adding a point reads all the rows again. */
const mostRowsToEdit = 5000;
const mostHeldNamed = 20;

interface Shown {
  axes: [Axis, Axis];
  field: Field;
  points: Point[];
}

function heldAt({ name, type, typical }: InputColumn): string {
  if (typeof typical === "string") return `${name} ${typical || "empty"}`;
  return `${name} ${type === "date" ? formatDate(typical) : formatNumber(typical, 4)}`;
}

function extent(values: number[]) {
  const [min, max] = [Math.min(...values), Math.max(...values)];
  return min < max ? { min, max } : { min: min - 1, max: max + 1 };
}

function takesPoints(source: Source): boolean {
  const { targets } = source.signature;
  return (
    isRun(source) && isPlanar(source) && targets.length === 1 && source.data.rows <= mostRowsToEdit
  );
}

/**
 * What the network answers over the plane of two number columns, with the rows as points.
 *
 * @tag netling-boundary
 * @fires netling-point - The reader has added the row in `detail`. A trainer then trains on it.
 * @csspart plot - The plot and its axes.
 * @cssprop --netling-plot-size - The plot's greatest width.
 */
@define("netling-boundary")
export class Boundary extends View<Shown> {
  static override styles = [
    View.styles,
    plotStyles,
    targetStyles,
    css`
      .borders { fill: none; stroke: var(--n-text); stroke-width: 1.25; stroke-linecap: round; opacity: 0.6; }
      .legend { justify-content: center; gap: 4px 12px; }
      .legend button { min-height: 28px; padding: 0 9px; font-size: 12.5px; }
      .legend [aria-pressed="true"] { border-color: var(--n-text); background: var(--n-surface); }
      .legend .row { gap: 5px; justify-content: center; }
      .legend .field { display: flex; align-items: center; gap: 6px; white-space: nowrap; }
      .legend .field input { width: 76px; min-height: 28px; }
      .ring { width: 10px; height: 10px; border: 1.5px solid var(--n-text); border-radius: 50%; }
      .axes { display: grid; grid-template-columns: 1fr 1fr; gap: 8px; }
    `,
  ];

  /** The column across. By default the first number column. */
  @property() x?: string;
  /** The column upwards. By default the next. */
  @property() y?: string;
  /** Lets readers add points, when the data has two inputs. */
  @property({ type: Boolean }) editable = false;

  /** The label or value that a click adds. */
  @state() private adding?: string | number;
  @state() private pen: Place = { across: 0.5, up: 0.5 };
  /** The columns that the reader has chosen. */
  @state() private chosen: { x?: string; y?: string } = {};

  protected override readonly requestInputs = ["x", "y", "chosen"];
  #points?: { seed: number; points: Point[] };
  #value = 0;

  protected get defaultHeading(): string {
    const { task, targets } = this.source?.signature ?? {};
    if (task === "multiLabel") return `Probability of ${targets?.[0]}`;
    return task === "regression" ? "Predicted values" : "Decision boundary";
  }

  protected override sourceReplaced(): void {
    super.sourceReplaced();
    this.#points = undefined;
    const labels = this.source?.signature.labels ?? [];
    const fits =
      typeof this.adding === "string" ? labels.includes(this.adding) : labels.length === 0;
    if (!fits) this.adding = undefined;
  }

  #axes(source: Source): [Axis, Axis] {
    if (source.signature.code) throw new NothingToShow("This view needs a network with a target.");
    const columns = numberColumns(source);
    const names = columns.map(({ name }) => name);
    const wanted = (side: "x" | "y") => {
      const name = names.find((name) => name === this.chosen[side]) ?? this[side];
      return name ? columns[names.indexOf(choice(side, name, names))] : undefined;
    };
    const x = wanted("x") ?? columns.find((column) => column !== wanted("y"));
    const y = [wanted("y"), ...columns].find((column) => column && column !== x);
    if (!x || !y) throw new NothingToShow("This view needs two columns of numbers.");
    const axis = (column: InputColumn) => ({ ...axisOf(source, column), label: column.name });
    return [axis(x), axis(y)];
  }

  protected async request(source: Source): Promise<Shown> {
    const axes = this.#axes(source);
    const { seed } = settingsOf(source);
    let points = this.#points?.seed === seed ? this.#points.points : undefined;
    points ??= isRun(source) ? await requestPoints(source) : [];
    if (source === this.source) this.#points = { seed, points };

    // The grid's points are the centres of the picture's pixels.
    const centres = ({ label, min, max }: Axis) => {
      const half = (max - min) / gridSize / 2;
      return { column: label, min: min + half, max: max - half };
    };
    const { values } = await source.surface({
      x: centres(axes[0]),
      y: centres(axes[1]),
      size: gridSize,
    });
    const { task, targets } = source.signature;
    const known = () =>
      points.length > 0
        ? points.map(({ actual }) => actual)
        : [...values].filter((_, at) => at % targets.length === 0);
    const range = task === "classification" ? undefined : extent(known());
    return { axes, points, field: { values, range, threshold: await thresholdOf(source) } };
  }

  protected content(shown: Shown, source: Source) {
    const { axes, field, points } = shown;
    const editable = this.editable && takesPoints(source);
    const move = (pen: Place) => {
      this.pen = pen;
    };
    const overlay =
      editable && this.adding !== undefined
        ? target(this.pen, move, (at) => this.#add(at, axes, source))
        : nothing;
    const held = source.signature.columns.filter(({ name }) =>
      axes.every(({ label }) => label !== name),
    );
    const holding = html`<p class="note">The colours hold the other columns at typical values:
      ${held.slice(0, mostHeldNamed).map(heldAt).join(", ")}${held.length > mostHeldNamed ? " and so on" : ""}.${points.length > 0 ? " The points keep their own." : ""}</p>`;
    return html`${numberColumns(source).length > 2 ? this.#menus(axes, source) : nothing}
      ${plot(...axes, [this.#picture(shown, source), overlay])}
      <div class="legend">
        ${field.range ? this.#scale(field.range, editable, source) : this.#classes(editable, source)}
        ${points.some(({ heldOut }) => heldOut) ? html`<span class="key"><i class="ring"></i>Not trained on</span>` : nothing}
      </div>
      ${held.length > 0 ? holding : nothing}`;
  }

  #picture({ axes, field, points }: Shown, source: Source) {
    const [x, y] = axes;
    const { palette } = this;
    const regions = field.range ? undefined : regionsOf(field);
    const areas = classNames(source).map((name, index) => {
      const area = regions?.winner.reduce((sum, winner) => sum + Number(winner === index), 0) ?? 0;
      return `${name} on ${formatPercent(area / gridSize ** 2, 0)}`;
    });
    const answers = regions
      ? `${areas.join(", ")} of the plane`
      : `values of ${source.signature.targets[0]}`;
    const surface = (canvas: HTMLCanvasElement) =>
      regions ? drawClasses(canvas, regions, palette) : drawValues(canvas, field, palette);
    const dots = (canvas: HTMLCanvasElement) =>
      drawPoints(canvas, points, axes, field.range, palette);
    return html`<canvas ${onElement(surface, [field])}></canvas>
      <svg class="borders" viewBox="0 0 ${gridSize} ${gridSize}" aria-hidden="true"><path d=${regions ? borders(regions) : ""}></path></svg>
      <canvas role="img" aria-label="Over ${x.label} and ${y.label}, the network answers ${answers}."
        ${onElement(dots, [points, x.label, y.label, palette.css("background"), palette.css("class-1")])}></canvas>`;
  }

  #menus([x, y]: [Axis, Axis], source: Source) {
    const names = numberColumns(source).map(({ name }) => name);
    const choose = (across: string, up: string) => {
      this.chosen = across === up ? { x: y.label, y: x.label } : { x: across, y: up };
    };
    return html`<div class="axes">
      ${menu("Across", names, x.label, (name) => choose(name, y.label))}
      ${menu("Up", names, y.label, (name) => choose(x.label, name))}
    </div>`;
  }

  #toggle(value: string | number, label: unknown, name: string) {
    const toggle = () => {
      this.adding = this.adding === value ? undefined : value;
    };
    return html`<button aria-label=${name} aria-pressed=${this.adding === value} @click=${toggle}>${label}</button>`;
  }

  #classes(editable: boolean, source: Source) {
    const names = classNames(source);
    if (!editable) return names.map(classLabel);
    const buttons = source.signature.labels.map((label, index) =>
      this.#toggle(
        label,
        classLabel(names[index] ?? label, index),
        `Add points of ${names[index]}`,
      ),
    );
    return html`<span class="row">${this.adding === undefined ? "Add points" : "Click to add"}${buttons}</span>`;
  }

  #scale({ min, max }: { min: number; max: number }, editable: boolean, source: Source) {
    const setValue = (value: number) => {
      this.adding = this.#value = value;
    };
    const value = numberField(source.signature.targets[0] ?? "", this.#value, setValue);
    const adder = html`<span class="row">${this.#toggle(this.#value, "Add points", "Add points")}${this.adding === undefined ? nothing : value}</span>`;
    const [low, high] = endLabels(min, max);
    return html`<span class="key">${low}<i class="scale"></i>${high}</span>${editable ? adder : nothing}`;
  }

  #add({ across, up }: Place, [x, y]: [Axis, Axis], source: Source): void {
    const at = ({ min, max }: Axis, share: number) =>
      Number((min + share * (max - min)).toPrecision(6));
    const row = {
      [x.label]: at(x, across),
      [y.label]: at(y, up),
      [source.signature.targets[0] ?? ""]: this.adding,
    };
    emit(this, "netling-point", row);
    const add = async (run: Run) => (await import("./add-point.ts")).addPoint(run, row);
    void this.act(async () => this.trainer?.session.rebuild(add));
  }
}
