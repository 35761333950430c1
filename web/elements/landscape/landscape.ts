import { css, html, nothing, svg, unsafeCSS } from "lit";
import { property, state } from "lit/decorators.js";
import { formatCount, formatNumber, plural } from "../../engine/display/format.ts";
import { titleOf } from "../../engine/display/names.ts";
import type { Range } from "../../engine/display/ticks.ts";
import { NetlingError, type Neuron, type Run, type WeightPlace } from "../../engine/index.ts";
import { type Place, target, targetStyles } from "../boundary/target.ts";
import { isDense, parameterCount } from "../network/graph.ts";
import { classColour } from "../shared/colours.ts";
import { Course, catchingUp } from "../shared/course.ts";
import { define } from "../shared/define.ts";
import { NothingToShow } from "../shared/mistakes.ts";
import { onElement } from "../shared/on-element.ts";
import { drawing, lineKey, type Position, pathStyles, pathsOn } from "../shared/paths.ts";
import { type Axis, along, plot, plotStyles } from "../shared/plot.ts";
import { rangeAround, rangeFrom, valueAlong } from "../shared/ranges.ts";
import { needRun, type Source, settingsOf } from "../shared/source.ts";
import { View } from "../shared/view.ts";
import { describeWeight, neuronsOf, placeNamed, weightIn } from "../shared/weight-names.ts";
import { startingAt } from "./start.ts";
import { contoursOf, deepestShade, drawTerrain, type Terrain, terrainOf } from "./terrain.ts";

const mostParameters = 10_000;
/** A path of more samples than this has no dot for each. */
const mostDotted = 100;

type Side = Axis & { place: WeightPlace };

interface Path {
  positions: Position[];
  /** Of the training rows, at its end. */
  loss?: number;
  diverged: boolean;
}

interface Shown {
  sides: [Side, Side];
  terrain: Terrain;
  contours: string;
  paths: Path[];
  complete: boolean;
}

function fliesOff(positions: Position[]): boolean {
  const reach = 100 * (1 + Math.hypot(...(positions[0] ?? [])));
  return positions.some((position) => !(Math.hypot(...position) < reach));
}

/** A path up to where it is far from the plot, and would only cross it again and again. */
function drawable(positions: Position[], [x, y]: [Range, Range]): Position[] {
  const end = positions.findIndex(
    ([across, up]) => !(Math.hypot(along(x, across), along(y, up)) < 8),
  );
  return end < 0 ? positions : positions.slice(0, end);
}

/** `range`, or a wider one if some `values` lie outside it. It grows by much, and so seldom. */
function holding(range: Range | undefined, values: number[]): Range {
  if (range && values.every((value) => value >= range.min && value <= range.max)) return range;
  const { min, max } = rangeAround(values, 0.4);
  const [first = 0] = values;
  return {
    min: Math.min(min, range?.min ?? first - 2),
    max: Math.max(max, range?.max ?? first + 2),
  };
}

/**
 * The training loss over two weights, with the path that each trainer's optimiser takes.
 *
 * @tag netling-landscape
 * @csspart plot - The plot and its axes.
 * @cssprop --netling-plot-size - The plot's greatest width.
 */
@define("netling-landscape")
export class Landscape extends View<Shown> {
  static override styles = [
    View.styles,
    plotStyles,
    pathStyles,
    targetStyles,
    css`
      .contours { fill: none; stroke: var(--n-text); stroke-width: 0.75; opacity: 0.3; }
      .path { stroke-width: 2; }
      .steps { stroke-width: 5; }
      .rim { stroke: var(--n-text); stroke-width: 13; }
      .now { stroke-width: 10; }
      .start { stroke: var(--n-background); stroke-width: 9; }
      .legend, .note { justify-content: center; text-align: center; }
      .scale { border: 1px solid var(--n-border); background: linear-gradient(90deg, var(--n-background), color-mix(in srgb, var(--n-text) ${unsafeCSS(100 * deepestShade)}%, var(--n-background))); }
    `,
  ];

  /** The weight across, such as `x1:y1`, or a bias such as `y1`. By default the output's first weight. */
  @property() x?: string;
  /** The weight upwards. By default the output's bias. */
  @property() y?: string;
  /** The ends of the axis across, such as `-3 3`. By default it holds the paths. */
  @property({ attribute: "x-range" }) xRange?: string;
  /** The same upwards. */
  @property({ attribute: "y-range" }) yRange?: string;
  /** Lets readers choose where the two weights start. */
  @property({ type: Boolean }) editable = false;

  @state() private pen: Place = { across: 0.5, up: 0.5 };

  protected readonly defaultHeading = "Loss landscape";
  protected override readonly compares = true;
  protected override readonly requestInputs = ["x", "y", "xRange", "yRange"];
  protected override readonly longestRest = 600;

  #courses?: { of: string; each: Course<Position>[] };
  /** The ranges so far, by the name of their weight. */
  readonly #ranges = new Map<string, Range>();
  #lost = 0;
  /** What the terrain that is shown depends on. */
  #basis = "";

  protected override sourceReplaced(): void {
    super.sourceReplaced();
    this.#dropCourses();
    this.#basis = "";
  }

  #dropCourses(): void {
    for (const course of this.#courses?.each ?? []) course.dispose();
    this.#courses = undefined;
  }

  #places(neurons: Neuron[]): [WeightPlace, WeightPlace] {
    const { id: to = "", incoming = [] } = neurons.at(-1) ?? {};
    return [
      this.x ? placeNamed(this.x) : { from: incoming[0]?.from, to },
      this.y ? placeNamed(this.y) : { to },
    ];
  }

  #side(index: 0 | 1, place: WeightPlace, paths: Path[]): Side {
    const label = describeWeight(place);
    const stated = index ? rangeFrom("y-range", this.yRange) : rangeFrom("x-range", this.xRange);
    // A path that flies off would leave nothing to see of the rest, so only its first steps count.
    const values = paths
      .flatMap(({ positions, diverged }) =>
        diverged || fliesOff(positions) ? positions.slice(0, 2) : positions,
      )
      .map((position) => position[index]);
    const range = stated ?? holding(this.#ranges.get(label), values);
    this.#ranges.set(label, range);
    return { ...range, label, place };
  }

  async #requestPaths(runs: Run[], places: [WeightPlace, WeightPlace]) {
    const of = JSON.stringify(places);
    if (of !== this.#courses?.of) this.#dropCourses();
    const measure = async (run: Run): Promise<Position> => {
      const neurons = await neuronsOf(run);
      return [weightIn(neurons, places[0]), weightIn(neurons, places[1])];
    };
    const follow = (run: Run) => new Course(run, measure, parameterCount(run) > 200 ? 16 : 60);
    this.#courses ??= { of, each: runs.map(follow) };
    const courses = await Promise.all(this.#courses.each.map((course) => course.update()));
    const paths = runs.map(async (run, at): Promise<Path> => {
      const diverged = run.progress.state === "diverged";
      const scores = diverged ? undefined : await run.scores("train").catch(() => undefined);
      const positions = courses[at]?.samples.map(({ value }) => value) ?? [];
      return { positions, loss: scores?.loss, diverged };
    });
    return { paths: await Promise.all(paths), complete: courses.every(({ complete }) => complete) };
  }

  protected async request(source: Source): Promise<Shown> {
    const { sources } = this;
    const runs = sources.map(needRun);
    if (runs.some((run) => !isDense(run) || parameterCount(run) > mostParameters)) {
      throw new NothingToShow(
        `This view is for dense networks of up to ${formatCount(mostParameters)} parameters.`,
      );
    }
    const neurons = await neuronsOf(source);
    // Nothing would ever drop the courses of runs that have gone meanwhile.
    if (sources !== this.sources) throw new NetlingError("aborted", "The runs have been replaced.");
    const places = this.#places(neurons);
    const { paths, complete } = await this.#requestPaths(runs, places);
    if (!complete) this.outdate();
    // The axes may have grown after such a path before it was known for one.
    const lost = paths.filter(({ positions, diverged }) => diverged || fliesOff(positions)).length;
    if (lost > this.#lost) this.#ranges.clear();
    this.#lost = lost;
    const sides: [Side, Side] = [this.#side(0, places[0], paths), this.#side(1, places[1], paths)];

    const isHeld = (to: string, from?: string) =>
      places.every((one) => one.to !== to || one.from !== from);
    const held = neurons.map(({ id, bias, incoming }) => [
      isHeld(id) && bias,
      incoming.map(({ from, weight }) => isHeld(id, from) && weight),
    ]);
    const basis = JSON.stringify([sides, held, source.recipe.seed]);
    if (this.shown && basis === this.#basis) return { ...this.shown, paths, complete };

    const size = parameterCount(source) > 200 ? 24 : 48;
    const centres = ({ place, min, max }: Side) => {
      const half = (max - min) / size / 2;
      return { ...place, min: min + half, max: max - half };
    };
    const losses = await needRun(source).landscape({
      x: centres(sides[0]),
      y: centres(sides[1]),
      size,
    });
    if (source === this.source) this.#basis = basis;
    const terrain = terrainOf(losses);
    return { sides, terrain, contours: contoursOf(terrain), paths, complete };
  }

  protected content({ sides, terrain, contours, paths, complete }: Shown, source: Source) {
    const { palette } = this;
    const { lines, dots } = pathsOn(sides);
    const names = paths.map(
      (_, at) => this.labels[at] ?? titleOf(settingsOf(source).optimizer.type),
    );
    const routes = paths.map(({ positions }, at) => {
      const steps = positions.length <= mostDotted ? positions : [];
      return svg`${lines([drawable(positions, sides)], "path", classColour(at))}${dots(steps, "steps", classColour(at))}`;
    });
    const starts = paths.flatMap(({ positions }) => positions.slice(0, 1));
    const ends = paths.map(({ positions }, at) => {
      const end = positions.slice(-1);
      return svg`${dots(end, "rim")}${dots(end, "now", classColour(at))}`;
    });
    const written = (position?: Position) =>
      `(${position?.map((one) => formatNumber(one)).join(", ")})`;
    const journeys = paths.map(
      ({ positions }, at) =>
        `${names[at]} goes from ${written(positions[0])} to ${written(positions.at(-1))}.`,
    );
    const editable = this.editable && this.trainers.length > 0;
    const move = (pen: Place) => {
      this.pen = pen;
    };
    const content = html`<canvas ${onElement((canvas) => drawTerrain(canvas, terrain, palette), [terrain, palette.css("text")])}></canvas>
      <svg class="contours" viewBox="0 0 ${terrain.size} ${terrain.size}" aria-hidden="true"><path d=${contours}></path></svg>
      ${drawing(`Across: ${sides[0].label}. Up: ${sides[1].label}. ${journeys.join(" ")}`, [routes, dots(starts, "rim"), dots(starts, "start"), ends])}
      ${editable ? target(this.pen, move, (at) => this.#startAt(at, sides), "starts from there") : nothing}`;
    const keys = paths.map(({ loss, diverged }, at) =>
      lineKey(
        html`${names[at]} <b>${diverged ? "diverged" : formatNumber(loss)}</b>`,
        classColour(at),
      ),
    );
    const others = parameterCount(source) - 2;
    const whose = this.labels[0] ? `in ${this.labels[0]}` : "now";
    const notes = [
      others > 0 &&
        `The shading holds ${plural(others, "other weight")} as ${others > 1 ? "they are" : "it is"} ${whose}.`,
      editable && "Click or tap to start from there.",
    ].filter(Boolean);
    return html`${plot(...sides, content)}
      <p class="legend" aria-busy=${!complete}><span class="key">Loss ${formatNumber(terrain.least, 2)}<i class="scale"></i>${formatNumber(terrain.most, 2)}</span>${keys}</p>
      ${notes.length > 0 ? html`<p class="note">${notes.join(" ")}</p>` : nothing}`;
  }

  protected override tools() {
    return this.shown?.complete === false ? catchingUp : nothing;
  }

  #startAt({ across, up }: Place, [x, y]: [Side, Side]): void {
    const restart = (run: Run) =>
      startingAt(run, [
        [x.place, valueAlong(x, across)],
        [y.place, valueAlong(y, up)],
      ]);
    void this.act(() => Promise.all(this.trainers.map(({ session }) => session.rebuild(restart))));
  }
}
