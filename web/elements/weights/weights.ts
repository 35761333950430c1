import { css, html } from "lit";
import { property, state } from "lit/decorators.js";
import { formatCount, plural } from "../../engine/display/format.ts";
import { createRun, type LayerWeights, type Run } from "../../engine/index.ts";
import { define } from "../shared/define.ts";
import { MemberView } from "../shared/member-view.ts";
import { NothingToShow, numberFrom } from "../shared/mistakes.ts";
import { firstLayerNames, imageShape, isRun, type Source, settingsOf } from "../shared/source.ts";
import { largestSize, signedLegend, tile, tileStyles } from "../shared/tiles.ts";
import { segmented } from "../shared/widgets.ts";

const mostTiles = 200;
const mostInputs = 60;

interface Shown extends LayerWeights {
  /** Whether `weights` holds differences from the starting weights; absent if it cannot. */
  change?: boolean;
}

async function firstWeights(source: Source, member: number): Promise<LayerWeights> {
  const first = (await source.weights({ member })).find(({ shape }) => shape.length > 1);
  if (!first) throw new NothingToShow("This network has no weights.");
  return first;
}

/** A recipe always starts from the same weights, so a new run has them. */
async function startingWeights(run: Run, member: number): Promise<LayerWeights> {
  const fresh = await createRun(run.data, run.recipe, { test: run.test, from: run.from });
  return firstWeights(fresh, member).finally(() => fresh.dispose());
}

/**
 * The first layer's weights as pictures: each filter, each neuron's weights laid out like the
 * image that it reads, or for a table a line for each input.
 *
 * @tag netling-weights
 * @csspart pictures - The pictures.
 */
@define("netling-weights")
export class Weights extends MemberView<Shown> {
  static override styles = [
    MemberView.styles,
    tileStyles,
    css`
      .tiles { --tile: 62px; }
      .lines { display: grid; grid-template-columns: fit-content(40%) minmax(0, var(--widest)); gap: 2px 8px; font-size: 12px; }
      .lines span { overflow: hidden; text-align: right; text-overflow: ellipsis; white-space: nowrap; }
      .lines .picture { height: 18px; border-radius: 2px; }
    `,
  ];

  /** How many neurons or filters to show at most. */
  @property() count: string | number = 24;

  @state() private change?: boolean;

  protected readonly defaultHeading = "First-layer weights";
  protected override readonly rest = { fullSpeed: 500, paced: 100 };

  protected override readonly requestInputs = ["change"];
  #start?: { seed: number; member: number; weights: Float32Array };

  protected override sourceReplaced(): void {
    super.sourceReplaced();
    this.#start = undefined;
  }

  protected async request(source: Source): Promise<Shown> {
    if (source.signature.base) {
      throw new NothingToShow("The first layer reads a base's features, which are no picture.");
    }
    if (source.signature.alphabet) {
      throw new NothingToShow(
        "This view is for tables and pictures, and this network reads a text.",
      );
    }
    const member = this.memberOf(source);
    const first = await firstWeights(source, member);
    if (!isRun(source) || source.data.kind !== "images" || source.progress.step === 0) return first;
    // A wide dense layer moves little from its random start, which then hides what it has learned.
    const change = this.change ?? first.shape.length === 2;
    if (!change) return { ...first, change };
    const { seed } = settingsOf(source);
    const start =
      this.#start?.seed === seed && this.#start.member === member
        ? this.#start
        : { seed, member, ...(await startingWeights(source, member)) };
    if (source === this.source) this.#start = start;
    const drawn = first.weights.subarray(
      0,
      (mostTiles * first.weights.length) / (first.shape[0] ?? 1),
    );
    for (let at = 0; at < drawn.length; at++)
      drawn[at] = (drawn[at] ?? 0) - (start.weights[at] ?? 0);
    return { ...first, change };
  }

  protected override tools() {
    if (this.shown?.change === undefined) return super.tools();
    const options = [
      [false, "As they are"],
      [true, "Change since the start"],
    ] as const;
    const choice = segmented("Weights", options, this.shown.change, (change) => {
      this.change = change;
    });
    return [choice, super.tools()];
  }

  protected content({ shape, weights }: LayerWeights, source: Source) {
    const [units = 1, , , kernel] = shape;
    const each = weights.length / units;
    const count = Math.min(units, mostTiles, Math.floor(numberFrom("count", this.count, 1)));
    const noun = kernel ? "filter" : "neuron";
    const which =
      count < units ? `The first ${count} of ${plural(units, noun)}` : plural(units, noun);
    const colour = this.palette.signed();
    const image = imageShape(source.signature.inputShape);
    const whole = image && image.width * image.height * image.channels === each;
    const frame = (pictures: unknown, note: string) =>
      html`${pictures}<p class="legend">${signedLegend}<span>${note}</span></p>`;

    if (kernel || whole) {
      // Weights are `[channel][row][column]`, so several channels come out one under another.
      const pictures = Array.from({ length: count }, (_, unit) => {
        const values = weights.subarray(unit * each, (unit + 1) * each);
        return tile(values, kernel ?? image?.width ?? 1, largestSize(values), colour);
      });
      const note = `${which}, each with ${plural(each, "weight")}.`;
      return frame(
        html`<div class="tiles" part="pictures" role="img" aria-label=${note}>${pictures}</div>`,
        note,
      );
    }

    const scale = largestSize(weights);
    const names = firstLayerNames(source);
    const lines = Array.from({ length: Math.min(each, mostInputs) }, (_, input) => {
      const values = Float32Array.from(
        { length: count },
        (_, unit) => weights[unit * each + input] ?? 0,
      );
      const name = names[input] ?? `x${input + 1}`;
      return html`<span title=${name}>${name}</span>${tile(values, count, scale, colour)}`;
    });
    const inputs =
      each > mostInputs ? `, for the first ${mostInputs} of ${formatCount(each)} inputs` : "";
    const note = `${which} from left to right${inputs}.`;
    return frame(
      html`<div class="lines" part="pictures" role="img" aria-label="Each input's weights. ${note}" .style=${`--widest:${count * 36}px`}>${lines}</div>`,
      note,
    );
  }
}
