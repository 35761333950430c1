// Adding, moving, removing and drawing points, by pointer or by keys.
import { css, html } from "lit";
import type { Range } from "../../engine/display/ticks.ts";
import type { Part } from "../../engine/index.ts";
import { arrowStep } from "../shared/keys.ts";
import type { Position } from "../shared/paths.ts";
import { along } from "../shared/plot.ts";
import { valueAlong } from "../shared/ranges.ts";
import { heightAt } from "./curve.ts";

export interface Dot {
  at: Position;
  part: Part;
}

export type Tool = "move" | "draw" | "remove";

export interface Board {
  axes: readonly [Range, Range];
  dots: Dot[];
  /** Whether heights are only 0 and 1, for two classes. */
  isBinary: boolean;
}

/** Pixels within which a press is on a point. */
const reach = { fine: 10, coarse: 20 };
const keyStep = 1 / 50;
/** A curve that is drawn across the whole plot becomes this many points. */
const drawnPoints = 40;

const instructions: Record<Tool, string> = {
  move: "Enter adds a point, or lifts one and then drops it",
  draw: "Enter starts a curve, and then ends it",
  remove: "Enter removes a point",
};

export class Editor {
  tool: Tool = "move";
  /** The points as they are while one is being moved. */
  moving?: Dot[];
  /** The curve that is being drawn. */
  stroke: Position[] = [];

  readonly #redraw: () => void;
  readonly #commit: (dots: Dot[]) => void;
  #board?: Board;
  #held = -1;
  #pressed = false;
  #pen = { across: 0.5, up: 0.5 };

  constructor(redraw: () => void, commit: (dots: Dot[]) => void) {
    this.#redraw = redraw;
    this.#commit = commit;
  }

  /** The layer over the plot that takes the reader's input. */
  layer(board: Board) {
    this.#board = board;
    const { across, up } = this.#pen;
    return html`<div class="target ${this.tool}" role="application" tabindex="0"
      aria-label="Arrow keys move, and Page Up and Page Down go from point to point. ${instructions[this.tool]}"
      @pointerdown=${this.#onDown} @pointermove=${this.#onMove} @pointerup=${this.#onUp} @pointercancel=${this.#cancel}
      @touchstart=${{ handleEvent: this.#onTouch, passive: false }} @keydown=${this.#onKey} @blur=${this.#cancel}
      ><i .style=${`left:${across * 100}%;bottom:${up * 100}%`}></i></div>`;
  }

  get #isDragging(): boolean {
    return !!this.moving || this.stroke.length > 0;
  }

  #position({ axes: [x, y], isBinary }: Board): Position {
    const rounded = (value: number) => Number(value.toPrecision(10));
    const height = valueAlong(y, this.#pen.up);
    return [
      rounded(valueAlong(x, this.#pen.across)),
      isBinary ? Number(height > 0.5) : rounded(height),
    ];
  }

  /** The index of the point under the pen, or −1. */
  #pointUnder({ dots, axes }: Board, event: Event): number {
    const { width, height } = (event.currentTarget as Element).getBoundingClientRect();
    const distances = dots.map(({ at }) =>
      Math.hypot(
        (along(axes[0], at[0]) - this.#pen.across) * width,
        (along(axes[1], at[1]) - this.#pen.up) * height,
      ),
    );
    const least = Math.min(...distances);
    const isTouch = (event as PointerEvent).pointerType === "touch";
    return least <= reach[isTouch ? "coarse" : "fine"] ? distances.indexOf(least) : -1;
  }

  #movePen(across: number, up: number): void {
    const within = (share: number) => Math.min(1, Math.max(0, share));
    this.#pen = { across: within(across), up: within(up) };
    if (!this.#board) return;
    const at = this.#position(this.#board);
    if (this.stroke.length > 0) this.stroke.push(at);
    this.moving = this.moving?.map((dot, index) => (index === this.#held ? { ...dot, at } : dot));
    this.#redraw();
  }

  #follow({ currentTarget, clientX, clientY }: PointerEvent): void {
    const box = (currentTarget as Element).getBoundingClientRect();
    this.#movePen((clientX - box.left) / box.width, (box.bottom - clientY) / box.height);
  }

  /** Starts a curve or lifts a point, if there is one to. */
  #lift(board: Board, event: Event): void {
    this.#held = this.#pointUnder(board, event);
    if (this.tool === "draw") this.stroke = [this.#position(board)];
    else if (this.tool === "move" && this.#held >= 0) this.moving = board.dots;
    this.#redraw();
  }

  #finish(board: Board): void {
    const { dots } = board;
    let next = dots;
    if (this.moving) next = this.moving;
    else if (this.stroke.length > 0) next = withStroke(board, this.stroke);
    else if (this.tool === "move") next = [...dots, { at: this.#position(board), part: "train" }];
    else if (this.#held >= 0) next = dots.toSpliced(this.#held, 1);
    this.#cancel();
    if (next !== dots) this.#commit(next);
  }

  readonly #cancel = () => {
    this.moving = undefined;
    this.stroke = [];
    this.#pressed = false;
    this.#redraw();
  };

  readonly #onDown = (event: PointerEvent) => {
    if (!this.#board || event.button !== 0 || !event.isPrimary) return;
    (event.currentTarget as Element).setPointerCapture(event.pointerId);
    this.#cancel();
    this.#follow(event);
    this.#lift(this.#board, event);
    this.#pressed = true;
  };

  /** A finger that has lifted nothing scrolls the page. */
  readonly #onTouch = (event: Event) => {
    if (this.#isDragging) event.preventDefault();
  };

  readonly #onMove = (event: PointerEvent) => {
    if (this.#pressed && this.#isDragging && event.isPrimary) this.#follow(event);
  };

  readonly #onUp = () => {
    if (this.#pressed && this.#board) this.#finish(this.#board);
  };

  readonly #onKey = (event: KeyboardEvent) => {
    const board = this.#board;
    if (!board) return;
    const step = arrowStep(event);
    const { across, up } = this.#pen;
    if (step) {
      this.#movePen(across + step.x * keyStep, up - step.y * keyStep);
    } else if (event.key === "PageDown" || event.key === "PageUp") {
      const [x, y] = board.axes;
      const direction = event.key === "PageDown" ? 1 : -1;
      const ahead = ({ at }: Dot) => direction * (along(x, at[0]) - across);
      const [next] = board.dots
        .filter((dot) => ahead(dot) > 1e-5)
        .sort((a, b) => ahead(a) - ahead(b));
      if (next) this.#movePen(along(x, next.at[0]), along(y, next.at[1]));
    } else if (event.key === "Enter" || event.key === " ") {
      const wasDragging = this.#isDragging;
      if (!wasDragging) this.#lift(board, event);
      if (wasDragging || !this.#isDragging) this.#finish(board);
    } else if (event.key === "Escape" && this.#isDragging) {
      this.#cancel();
    } else {
      return;
    }
    event.preventDefault();
  };
}

/** The points, with evenly spaced ones along a stroke in place of those above and below it. */
function withStroke({ dots, axes: [x], isBinary }: Board, stroke: Position[]): Dot[] {
  const line = stroke.toSorted((a, b) => a[0] - b[0]);
  const range = { min: line[0]?.[0] ?? 0, max: line.at(-1)?.[0] ?? 0 };
  const gaps = Math.round((drawnPoints * (range.max - range.min)) / (x.max - x.min));
  const drawn = Array.from({ length: gaps + 1 }, (_, index): Dot => {
    const across = Math.min(range.max, valueAlong(range, index / (gaps || 1)));
    const height = heightAt(line, across);
    return { at: [across, isBinary ? Math.round(height) : height], part: "train" };
  });
  return [...dots.filter(({ at }) => at[0] < range.min || at[0] > range.max), ...drawn];
}

export const editorStyles = css`
  .target { user-select: none; -webkit-user-select: none; }
  .target.draw { touch-action: none; }
`;
