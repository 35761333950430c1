import { css, html, nothing } from "lit";
import { property, state } from "lit/decorators.js";
import { formatNumber } from "../../engine/display/format.ts";
import type { Part, Reconstruction } from "../../engine/index.ts";
import { canvasContext, className } from "../shared/colours.ts";
import { define } from "../shared/define.ts";
import { choice, NothingToShow } from "../shared/mistakes.ts";
import { onElement } from "../shared/on-element.ts";
import { picture } from "../shared/picture.ts";
import { along, plot, plotStyles } from "../shared/plot.ts";
import { bytesOf, rebuiltRow } from "../shared/rebuilt.ts";
import { needTask, ResultsView } from "../shared/results.ts";
import { type ImageShape, imageShape, isRun, type Source } from "../shared/source.ts";
import { classLabel, markerPath, menu, segmented } from "../shared/widgets.ts";
import { type Codes, quantile, requestCodes } from "./codes.ts";
import { handle, handleStyles, type Place } from "./handle.ts";

const side = 720;
const backdrops = ["rows", "decoded"] as const;
type Backdrop = (typeof backdrops)[number];

interface Shown extends Codes {
  /** The numbers of the code that lie across and up. */
  axes: [number, number];
  /** Decoded pictures, as one. */
  mosaic?: { pixels: Uint8Array; shape: number[] };
}

/** The code at a place. Its other numbers are at their middle values. */
function codeAt({ numbers, axes }: Shown, { across, up }: Place): number[] {
  return numbers.map(({ min, max, middle }, at) =>
    axes.includes(at) ? min + (at === axes[0] ? across : up) * (max - min) : middle,
  );
}

async function requestMosaic(
  source: Source,
  shown: Shown,
  { height, width, channels }: ImageShape,
) {
  const count = Math.max(2, Math.min(12, Math.floor(side / Math.max(height, width))));
  const codes = Array.from({ length: count ** 2 }, (_, at) =>
    codeAt(shown, {
      across: ((at % count) + 0.5) / count,
      up: 1 - (Math.floor(at / count) + 0.5) / count,
    }),
  );
  const line = width * channels;
  const pixels = new Uint8Array(count ** 2 * height * line);
  for (const [at, tile] of (await source.decode(codes)).entries()) {
    const bytes = bytesOf(tile as Float32Array);
    for (let y = 0; y < height; y++) {
      const row = Math.floor(at / count) * height + y;
      pixels.set(bytes.subarray(y * line, (y + 1) * line), (row * count + (at % count)) * line);
    }
  }
  return { pixels, shape: [count * height, count * width, channels] };
}

/** The middle of the rows that have a label. */
function centreOf({ points, axes }: Shown, label: number): number[] {
  const own = points.filter((point) => point.label === label);
  return axes.map((axis) =>
    quantile(
      own.map(({ code }) => code[axis] ?? 0),
      0.5,
    ),
  );
}

/**
 * A map of an autoencoder's code, with the rows as points. Dragging through it shows what each code
 * is decoded to.
 *
 * @tag netling-code-map
 * @csspart plot - The map and its axes.
 * @csspart decoded - What the code under the ring is decoded to.
 * @cssprop --netling-plot-size - The map's greatest width.
 */
@define("netling-code-map")
export class CodeMap extends ResultsView<Shown> {
  static override styles = [
    ResultsView.styles,
    plotStyles,
    handleStyles,
    css`
      .sides { display: flex; flex-wrap: wrap; justify-content: center; gap: 10px 24px; }
      .plot { flex: 0 1 var(--netling-plot-size, 400px); margin: 0; }
      .area > .picture { aspect-ratio: auto; }
      .beside { display: grid; flex: 1 1 150px; max-width: 340px; align-content: start; justify-items: center; gap: 8px; min-width: 0; }
      .beside > *, .beside .scroll { max-width: 100%; }
      .decoded { display: grid; justify-items: center; gap: 4px; width: 100%; }
      .legend { justify-content: center; gap: 4px; }
      .legend button { min-height: 28px; padding: 0 8px; font-size: 12.5px; }
      .axes { display: flex; gap: 8px; }
    `,
  ];

  /** What the map starts with: `rows`, or for pictures a grid of `decoded` ones. */
  @property() show?: string;

  @state() private backdrop?: Backdrop;
  @state() private axes: [number, number] = [0, 1];
  @state() private place: Place = { across: 0.5, up: 0.5 };
  @state() private decoded?: { source: Source; code: number[]; row: Reconstruction };

  protected readonly defaultHeading = "Map of the code";
  protected override readonly requestInputs = ["rows", "chosenPart", "show", "backdrop", "axes"];
  protected override readonly rest = { fullSpeed: 500, paced: 250 };

  /** The code that the reader is waiting for. While one is being decoded, only the last is kept. */
  #wanted?: { source: Source; code: number[] };

  protected override check(source: Source): void {
    needTask(source, "reconstruction");
    if ((source.signature.code?.size ?? 0) >= 2) return;
    throw new NothingToShow("A map needs a code of at least two numbers, and this one has one.");
  }

  /** It looks at a sample of the rows, however many there are. */
  protected override foreseenCost(): number {
    return 0;
  }

  protected override sourceReplaced(): void {
    super.sourceReplaced();
    if (Math.max(...this.axes) >= (this.source?.signature.code?.size ?? 2)) this.axes = [0, 1];
  }

  protected async requestPart(source: Source, part: Part): Promise<Shown> {
    const shown = { ...(await requestCodes(source, part)), axes: this.axes };
    const image = imageShape(source.signature.inputShape);
    const stated = choice("show", this.show ?? "rows", backdrops);
    const decodes = image && (!isRun(source) || (this.backdrop ?? stated) === "decoded");
    const mosaic = decodes ? await requestMosaic(source, shown, image) : undefined;
    await this.#decode(source, codeAt(shown, this.place));
    return { ...shown, mosaic };
  }

  async #decode(source: Source, code: number[]) {
    const isBusy = this.#wanted !== undefined;
    this.#wanted = { source, code };
    if (isBusy) return;
    try {
      for (let asked: object | undefined; asked !== this.#wanted; ) {
        const wanted: { source: Source; code: number[] } = this.#wanted;
        asked = wanted;
        const [row] = await wanted.source.decode([wanted.code]);
        if (row) this.decoded = { ...wanted, row };
      }
    } finally {
      this.#wanted = undefined;
    }
  }

  #move(to: Place, shown: Shown, source: Source) {
    this.place = to;
    void this.act(() => this.#decode(source, codeAt(shown, to)));
  }

  protected override tools() {
    const { source, shown } = this;
    if (!source || !shown || !isRun(source)) return nothing;
    const options = [
      ["rows", "Rows"],
      ["decoded", "Decoded"],
    ] as const;
    const choose = (backdrop: Backdrop) => {
      this.backdrop = backdrop;
    };
    const isImage = imageShape(source.signature.inputShape);
    return html`${isImage ? segmented("Map", options, shown.mosaic ? "decoded" : "rows", choose) : nothing}${super.tools()}`;
  }

  protected content(shown: Shown & { part: Part }, source: Source) {
    const { numbers, axes, points, mosaic, part } = shown;
    const axis = (at: number) => ({ min: 0, max: 1, ...numbers[at], label: `Code ${at + 1}` });
    const backdrop = mosaic
      ? picture(mosaic.pixels, mosaic.shape, "What a grid of codes is decoded to")
      : this.#points(shown);
    const ring = handle(this.place, (to) => this.#move(to, shown, source));
    const held = numbers.length > 2 ? " The code's other numbers stay at their middle values." : "";
    const hint = `Drag the ring, or move it with the arrow keys.${held}`;
    const isSample = isRun(source) && points.length < source.rows[part];
    return html`<div class="sides">
        ${plot(axis(axes[0]), axis(axes[1]), [backdrop, ring])}
        <div class="beside">
          ${numbers.length > 2 ? this.#menus(shown) : nothing}
          ${this.#decodedRow(shown, source)}${this.#legend(shown, source)}
        </div>
      </div>
      ${points.length > 0 ? this.caption(part, source, hint, isSample ? points.length : undefined) : html`<p class="note">${hint}</p>`}`;
  }

  #points(shown: Shown) {
    const { numbers, axes, points, labels } = shown;
    const { palette } = this;
    const draw = (canvas: HTMLCanvasElement) => {
      canvas.width = canvas.height = side;
      const context = canvasContext(canvas);
      const scale = points.length > 300 ? 0.9 : 1.5;
      for (const { code, label } of points) {
        const [x = 0, y = 0] = axes.map((at) =>
          along(numbers[at] ?? { min: 0, max: 1 }, code[at] ?? 0),
        );
        context.setTransform(scale, 0, 0, scale, x * side, (1 - y) * side);
        context.fillStyle = palette.css(label < 0 ? "muted" : className(label), 0.75);
        context.fill(new Path2D(markerPath(Math.max(label, 0))));
      }
    };
    const centres = labels.map(
      (label, at) =>
        ` ${label} lies around ${centreOf(shown, at)
          .map((value) => formatNumber(value, 2))
          .join(", ")}.`,
    );
    return html`<canvas role="img" aria-label="The codes of ${points.length} rows.${centres.join("")}"
      ${onElement(draw, [points, palette.css("class-1")])}></canvas>`;
  }

  #decodedRow({ axes }: Shown, source: Source) {
    if (this.decoded?.source !== source) return nothing;
    const { code, row } = this.decoded;
    const where = axes.map((at) => formatNumber(code[at], 3)).join(", ");
    return html`<div class="decoded" part="decoded">
      <p class="note" role="status">Decoded from ${where}</p>
      ${rebuiltRow(row, source, `What the code ${where} is decoded to`)}
    </div>`;
  }

  #legend(shown: Shown, source: Source) {
    const visit = (label: number) => {
      const centre = centreOf(shown, label);
      const [across = 0, up = 0] = shown.axes.map((at, index) =>
        Math.min(
          1,
          Math.max(0, along(shown.numbers[at] ?? { min: 0, max: 1 }, centre[index] ?? 0)),
        ),
      );
      this.#move({ across, up }, shown, source);
    };
    return html`<div class="legend">${shown.labels.map(
      (label, at) =>
        html`<button aria-label="Move to ${label}" @click=${() => visit(at)}>${classLabel(label, at)}</button>`,
    )}</div>`;
  }

  #menus({ numbers, axes: [x, y] }: Shown) {
    const names = numbers.map((_, at) => `Code ${at + 1}`);
    const choose = (across: number, up: number) => {
      this.axes = across === up ? [y, x] : [across, up];
    };
    return html`<div class="axes">
      ${menu("Across", names, names[x] ?? "", (name) => choose(names.indexOf(name), y))}
      ${menu("Up", names, names[y] ?? "", (name) => choose(x, names.indexOf(name)))}
    </div>`;
  }
}
