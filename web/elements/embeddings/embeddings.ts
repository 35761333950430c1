import { css, html } from "lit";
import { formatCount, plural } from "../../engine/display/format.ts";
import { classColour } from "../shared/colours.ts";
import { define } from "../shared/define.ts";
import { commonest, glyphOf, languageStyles, nameOf, needAlphabet } from "../shared/language.ts";
import type { Source } from "../shared/source.ts";
import { View } from "../shared/view.ts";

/** More would hide one another. */
const mostShown = 64;

/** The network is told nothing of these. A character is of the first kind that it matches. */
const kinds: [name: string, pattern: RegExp][] = [
  ["Vowels", /^[aeiouаеиоуыэюяαεηιουω]/],
  ["Capitals", /^\p{Lu}/u],
  ["Other letters", /^[\p{L}\p{M}]/u],
  ["Digits", /^\p{N}/u],
  ["Spaces and signs", /^/],
];
const colours = [0, 2, 1, 3, 8].map(classColour);

interface Point {
  character: string;
  kind: number;
  /** From 0 to 1, rightwards and upwards. */
  x: number;
  y: number;
}

interface Shown {
  points: Point[];
  alphabet: number;
  width: number;
}

/** Stretches values over 0 to 1. */
function stretched(values: number[]): number[] {
  const [least, most] = [Math.min(...values), Math.max(...values)];
  return values.map((value) => (most > least ? (value - least) / (most - least) : 0.5));
}

function neighbours(point: Point, all: Point[]): Point[] {
  const distance = ({ x, y }: Point) => Math.hypot(x - point.x, y - point.y);
  const others = all.filter((other) => other !== point);
  return others.sort((a, b) => distance(a) - distance(b)).slice(0, 3);
}

/**
 * A map of a language model's characters, on which those with like embeddings lie close together.
 *
 * @tag netling-embeddings
 * @csspart map - The map.
 */
@define("netling-embeddings")
export class Embeddings extends View<Shown> {
  static override styles = [
    View.styles,
    languageStyles,
    css`
      .map { width: 100%; max-width: var(--netling-plot-size, 400px); margin: 0 auto; padding: 16px; aspect-ratio: 1.15; border-radius: 4px; background: var(--n-surface); }
      .map div { position: relative; height: 100%; }
      .map span { position: absolute; min-width: 18px; translate: -50% 50%; border-radius: 9px; font-size: 13px; font-weight: 600; line-height: 18px; text-align: center; white-space: nowrap; transition: left 0.4s, bottom 0.4s; cursor: default; }
      .map span, .key i { background: color-mix(in srgb, var(--kind) 32%, transparent); }
      .map span:hover { z-index: 1; background: var(--n-background); }
      .key i { width: 11px; height: 11px; border-radius: 50%; }
      .legend { justify-content: center; }
      ul { margin: 4px 0 0; padding: 0; columns: 11em; list-style: none; }
    `,
  ];

  protected readonly defaultHeading = "Embeddings";
  protected override readonly rest = { fullSpeed: 500, paced: 250 };
  protected override readonly longestRest = 2000;

  protected async request(source: Source): Promise<Shown> {
    needAlphabet(source);
    const { characters, map, width } = await source.embeddings();
    const shown = commonest(characters, source, mostShown);
    const [xs, ys] = [0, 1].map((axis) => stretched(shown.map((at) => map[2 * at + axis] ?? 0)));
    const points = shown.map((at, place) => {
      const character = characters[at] ?? "";
      const kind = kinds.findIndex(([, pattern]) => pattern.test(character.normalize("NFD")));
      return { character, kind, x: xs?.[place] ?? 0, y: ys?.[place] ?? 0 };
    });
    return { points, alphabet: characters.length, width };
  }

  protected content({ points, alphabet, width }: Shown, { signature }: Source) {
    const name = ({ character }: Point) => nameOf(character, signature.list ? "start" : undefined);
    const named = (point: Point) => html` <bdi>${name(point)}</bdi>`;
    const mark = (point: Point) =>
      html`<span class="glyph" title=${name(point)} .style=${`left:${100 * point.x}%;bottom:${100 * point.y}%;--kind:${colours[point.kind]}`}>${glyphOf(point.character)}</span>`;
    const keys = kinds.flatMap(([label], kind) =>
      points.some((point) => point.kind === kind)
        ? html`<span class="key"><i .style=${`--kind:${colours[kind]}`}></i>${label}</span>`
        : [],
    );
    const flattened = width > 2 ? ", seen from the side on which they differ most" : "";
    const some =
      points.length < alphabet
        ? `${points.length} of the ${formatCount(alphabet)} characters`
        : "Each character";
    return html`<div class="map" part="map" role="img" aria-label="A map of the characters. Their neighbours are listed below."><div>${points.map(mark)}</div></div>
      <p class="legend">${keys}</p>
      <details class="note"><summary>${some} by ${points.length < alphabet ? "their" : "its"} ${plural(width, "number")}${flattened}</summary>
        <ul aria-label="Nearest on the map">${points.map((point) => html`<li><b>${named(point)}</b> is near${neighbours(point, points).map(named)}</li>`)}</ul>
      </details>`;
  }
}
