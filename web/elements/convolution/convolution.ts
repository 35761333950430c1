import { css, html, nothing } from "lit";
import { property, state } from "lit/decorators.js";
import { formatScore, formatShape, plural } from "../../engine/display/format.ts";
import type { LayerConvolution } from "../../engine/index.ts";
import { imageFor } from "../features/image.ts";
import { define } from "../shared/define.ts";
import { icon } from "../shared/icons.ts";
import { arrowStep } from "../shared/keys.ts";
import { layerAt } from "../shared/layers.ts";
import { MemberView } from "../shared/member-view.ts";
import { mistake, NothingToShow, numberFrom } from "../shared/mistakes.ts";
import { type Source, settingsOf } from "../shared/source.ts";
import { largestSize, signedLegend, tile } from "../shared/tiles.ts";
import { menu } from "../shared/widgets.ts";
import { inputChannel, mapAt, working, workingStyles } from "./working.ts";

/** Between two places, while the filter slides by itself. */
const slideMilliseconds = 150;

interface Shown {
  layers: LayerConvolution[];
  isDrawing: boolean;
}

type Picture = ReturnType<typeof mapAt>;

/** A place in the output, as shares of its width and height, so that it suits every layer. */
interface Place {
  x: number;
  y: number;
}

const clamp = (index: number, count: number) => Math.max(0, Math.min(count - 1, index));

function placeOf(at: number, { width, height }: Picture): Place {
  return { x: ((at % width) + 0.5) / width, y: (Math.floor(at / width) + 0.5) / height };
}

/** A square of `side` pixels on a picture. */
function outline({ width, height }: Picture, row: number, column: number, side: number) {
  const [across, down] = [100 / width, 100 / height];
  return html`<i class="outline" .style=${`left:${column * across}%;top:${row * down}%;width:${side * across}%;height:${side * down}%`}></i>`;
}

/**
 * A convolution, one output at a time: the patch that it reads, the filter and their sum. The image
 * is the drawing on a `netling-pad`, or one of the data.
 *
 * @tag netling-convolution
 * @csspart maps - The input and the output.
 * @csspart working - The patch, the filter and their products.
 * @csspart sum - The sum, and the output.
 */
@define("netling-convolution")
export class Convolution extends MemberView<Shown> {
  static override styles = [
    MemberView.styles,
    workingStyles,
    css`
      .choices { align-items: end; }
      .choices .field:last-of-type { margin-right: auto; }
      .maps { display: grid; grid-template-columns: repeat(2, minmax(0, 240px)); justify-content: center; gap: 0 min(40px, 4%); text-align: center; }
      .map { position: relative; cursor: crosshair; touch-action: pinch-zoom; user-select: none; }
      .map .picture { border-radius: 0; outline: 1px solid var(--n-border); }
      .outline { position: absolute; outline: 2px solid var(--n-text); pointer-events: none; }
      .legend { justify-content: center; text-align: center; }
    `,
  ];

  /** Which of the network's convolutions to start with, counted from 1. */
  @property() layer: string | number = 1;
  /** Which of its filters to start with, counted from 1. */
  @property() filter: string | number = 1;

  @state() private index = 0;
  @state() private chosen: { layer?: number; filter?: number; channel?: number } = {};
  /** Where the reader has put the filter, and where a mouse holds it for the moment. */
  @state() private place?: Place;
  @state() private hovered?: Place;
  @state() private sliding?: ReturnType<typeof setInterval>;

  protected readonly defaultHeading = "A convolution, step by step";
  protected override readonly rest = { fullSpeed: 500, paced: 100 };
  protected override readonly requestInputs = ["index"];

  /** Moves the filter to the next place, on the output that was last drawn. */
  #advance?: () => void;

  protected override sourceReplaced(): void {
    super.sourceReplaced();
    this.#stop();
  }

  protected async request(source: Source): Promise<Shown> {
    const { input, label } = await imageFor(source, this.index);
    const layers = source.signature.base
      ? []
      : await source.convolutions(input, { member: this.memberOf(source) });
    if (layers.length === 0)
      throw new NothingToShow("This view needs a network with a conv2d layer.");
    return { layers, isDrawing: label === undefined };
  }

  protected override tools() {
    if (this.shown?.isDrawing !== false) return super.tools();
    return html`<button @click=${() => this.index++}>Another image</button>${super.tools()}`;
  }

  #stop(): void {
    clearInterval(this.sliding);
    this.sliding = undefined;
  }

  #slide(): void {
    if (this.sliding) this.#stop();
    else this.sliding = setInterval(() => this.onScreen && this.#advance?.(), slideMilliseconds);
  }

  /** The reader's choice, or else the author's, counted from 0. */
  #pick(key: "layer" | "filter", count: number): number {
    const chosen = this.chosen[key];
    if (chosen !== undefined) return clamp(chosen, count);
    const stated = numberFrom(key, this[key], 1, true);
    if (stated <= count) return stated - 1;
    const there = plural(count, key === "layer" ? "convolution" : "filter");
    throw mistake(
      `The ${key} attribute is ${stated}, but there ${count === 1 ? "is" : "are"} only ${there}.`,
    );
  }

  #menu(name: string, count: number, current: number, choose: (index: number) => void) {
    if (count < 2) return nothing;
    const options = Array.from({ length: count }, (_, at) => `${at + 1} of ${count}`);
    return menu(name, options, options[current] ?? "", (option) => choose(options.indexOf(option)));
  }

  /** Follows a pointer over a picture. `toOutput` turns a place on it into one on the output. */
  #pointing(toOutput: (place: Place) => Place) {
    return (event: PointerEvent) => {
      const box = (event.currentTarget as HTMLElement).getBoundingClientRect();
      const place = toOutput({
        x: (event.clientX - box.x) / box.width,
        y: (event.clientY - box.y) / box.height,
      });
      if (event.buttons) this.#put(place);
      else if (!this.sliding) this.hovered = place;
    };
  }

  #put(place: Place): void {
    this.#stop();
    this.place = place;
    this.hovered = undefined;
  }

  protected content({ layers }: Shown, source: Source) {
    const which = this.#pick("layer", layers.length);
    const layer = layers[which] as LayerConvolution;
    const recipe = layerAt(settingsOf(source).layers, layer);
    const { stride = 1, padding } = recipe ?? {};
    const [filters = 1, channels = 1, kernel = 1] = layer.shape;
    const filter = this.#pick("filter", filters);
    const channel = clamp(this.chosen.channel ?? 0, channels);
    const input = mapAt(layer.input, inputChannel(layer, { filter, channel }));
    const output = mapAt(layer.outputs, filter);
    const { width, height, values } = output;

    const strongest = () => values.indexOf(values.reduce((most, value) => Math.max(most, value)));
    const { x, y } = this.hovered ?? this.place ?? placeOf(strongest(), output);
    const [row, column] = [
      clamp(Math.floor(y * height), height),
      clamp(Math.floor(x * width), width),
    ];
    const at = row * width + column;
    const next = placeOf((at + 1) % values.length, output);
    this.#advance = () => {
      this.place = next;
    };
    const pressed = (event: KeyboardEvent) => {
      const step = arrowStep(event);
      if (!step) return;
      event.preventDefault();
      this.#put(
        placeOf(clamp(row + step.y, height) * width + clamp(column + step.x, width), output),
      );
    };
    const left = () => {
      this.hovered = undefined;
    };
    // A place on the input stands for the output whose patch has it in the middle.
    const centred = (share: number, inputs: number, outputs: number) =>
      ((share * inputs - kernel / 2) / stride + 0.5) / outputs;
    const onInput = this.#pointing(({ x, y }) => ({
      x: centred(x, input.width, width),
      y: centred(y, input.height, height),
    }));
    const onOutput = this.#pointing((place) => place);
    const choose = (key: "layer" | "filter" | "channel") => (index: number) => {
      this.chosen = { layer: which, filter, channel, [key]: index };
    };
    const colour = this.palette.signed();
    const draw = (picture: Picture) =>
      tile(picture.values, picture.width, largestSize(picture.values), colour);

    return html`<div class="row choices">
        ${this.#menu("Convolution", layers.length, which, choose("layer"))}
        ${this.#menu("Filter", filters, filter, choose("filter"))}
        ${this.#menu("Input channel", channels, channel, choose("channel"))}
        <span class="row"><button @click=${() => this.#put(next)}>${icon("step")}Next</button>
          <button @click=${() => this.#slide()}>${this.sliding ? [icon("pause"), "Stop"] : [icon("play"), "Slide"]}</button></span>
      </div>
      <div class="maps" part="maps">
        <p class="note">Input, ${formatShape([input.height, input.width])}${padding ? " with padding" : ""}</p>
        <p class="note">Output, ${formatShape([height, width])}</p>
        <div class="map" role="img" aria-label="The input, with the patch marked" @pointerdown=${onInput} @pointermove=${onInput} @pointerleave=${left}>
          ${draw(input)}${outline(input, row * stride, column * stride, kernel)}</div>
        <div class="map" role="slider" tabindex="0" aria-label="Place in the output" aria-valuemin="1" aria-valuemax=${values.length} aria-valuenow=${at + 1}
          aria-valuetext="Row ${row + 1}, column ${column + 1}: ${formatScore(values[at])}"
          @pointerdown=${onOutput} @pointermove=${onOutput} @pointerleave=${left} @keydown=${pressed}>
          ${draw(output)}${outline(output, row, column, 1)}</div>
      </div>
      <p class="legend"><span>Row ${row + 1}, column ${column + 1}. Point at another output, or use the arrow keys.</span>${signedLegend}</p>
      ${working(layer, recipe, { filter, channel, row, column }, colour)}`;
  }
}
