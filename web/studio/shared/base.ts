// Choosing a pretrained base, and what stands in for a step until that is ready.
import { css, html, nothing } from "lit";
import { customElement } from "lit/decorators.js";
import { progressBar } from "../../elements/shared/widgets.ts";
import { formatBytes, formatPercent, plural } from "../../engine/display/format.ts";
import type { BaseInfo, LoadedBase } from "../../engine/index.ts";
import { arePhotos, statedBase, type Wait } from "../state/base.ts";
import type { Workbench } from "../state/workbench.ts";
import { BenchElement } from "./element.ts";
import { blank, type Choice, field, fileButton, menu, problem } from "./parts.ts";
import { pageStyles } from "./styles.ts";

const offers = [
  { base: "small", title: "Small", line: "Quick, also on a phone or a live camera." },
  { base: "large", title: "Large", line: "The most accurate, and much slower for each picture." },
] as const;

const privacy = "That site sees the download. No picture leaves this machine.";

const hostOf = ({ address = "" }: BaseInfo) => new URL(address).host || "the address";

function downloadLabel(info: BaseInfo): string {
  return `Download ${info.bytes ? formatBytes(info.bytes) : "it"} from ${hostOf(info)}`;
}

function waiting(name: string, { share, message, cancel }: Wait) {
  return html`<div class="stack" style="width: 100%">
    <div class="spread">
      <span>${name}: ${formatPercent(share, 0)}</span>
      <button class="small" @click=${cancel}>Cancel</button>
    </div>
    ${progressBar(name, share)}
    <p class="note" role="status" ?hidden=${!message}>${message}</p>
  </div>`;
}

function weightsButton(bench: Workbench, style = "") {
  const take = ([file]: File[]) => file && bench.base.use(file);
  return fileButton("Use a weights file…", { name: "weights", class: style, take });
}

/** Stands in for a step that needs a run, while that waits for its base. */
export function awaitingBase(bench: Workbench) {
  const { base, features } = bench;
  const card = (title: string, line: unknown, actions: unknown) =>
    blank(
      "images",
      title,
      line,
      html`<div class="stack" style="width: min(420px, 70vw)">${actions}</div>`,
    );
  if (features) {
    const line = "The base looks at each picture once. After that, training takes moments.";
    return card("Looking at the pictures", line, waiting("Pictures done", features));
  }
  const { lacking, loading, failure } = base;
  if (!lacking) return undefined;
  const name = lacking.name ?? lacking.address;
  const download = html`<button class="primary" @click=${() => base.fetchStated()}>${lacking.address && downloadLabel(lacking)}</button>`;
  return card(
    "This recipe needs a pretrained base",
    lacking.address
      ? html`<code>${name}</code> is not on this machine, and nothing has been asked of ${hostOf(lacking)} yet. ${privacy}`
      : html`Its weights for <code>${name}</code> came from a file, which this browser does not hold.`,
    loading
      ? waiting("Download", loading)
      : html`${problem(failure)}<div class="row">${lacking.address ? download : nothing}${weightsButton(bench)}</div>`,
  );
}

/** For photos that are about to be learned from scratch, without that having been chosen. */
export function baseAdvice(bench: Workbench) {
  if (!arePhotos(bench.data) || bench.from || bench.chosen.base !== undefined) return nothing;
  return html`<p class="card" style="margin-bottom: 12px">
    <strong>Photos are learned far better with a pretrained base.</strong> <a href="#data">Choose one</a>
  </p>`;
}

/** The bases on offer, and how much of the chosen one learns. */
@customElement("studio-base")
export class BaseCard extends BenchElement {
  static override styles = [
    pageStyles,
    css`
      ul { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(100%, 230px), 1fr)); gap: 10px; }
      li { display: flex; flex-direction: column; gap: 4px; padding: 12px; border: 1px solid var(--n-border); border-radius: 10px; }
      li.chosen { border-color: var(--n-accent); box-shadow: 0 0 0 2px var(--tint); }
      li .note { overflow-wrap: anywhere; }
      li .last { flex: 1; margin-bottom: 6px; }
      li button { height: auto; padding-block: 6px; white-space: normal; }
      .spread { align-items: end; }
    `,
  ];

  /** The recipe's base, once the engine has accepted it. */
  get #resolved(): LoadedBase | undefined {
    return this.bench.plan?.recipe.base as LoadedBase | undefined;
  }

  #option(title: unknown, notes: unknown[], isChosen: boolean, button: unknown) {
    return html`<li class=${isChosen ? "chosen" : ""}>
      <strong>${title}</strong>
      ${notes.map((note, at) => html`<p class="note ${at === notes.length - 1 ? "last" : ""}">${note}</p>`)}
      ${button}
    </li>`;
  }

  #offer({ base, title, line }: (typeof offers)[number]) {
    const { bench } = this;
    const info = bench.base.info(base);
    if (!info) return nothing;
    const stated = statedBase(bench.chosen);
    const isChosen = !!stated && bench.base.info(stated)?.address === info.address;
    const isInUse = isChosen && info.isAtHand;
    const isAdvised = base === "small" && arePhotos(bench.data);
    const label = isInUse ? "In use" : info.isAtHand ? `Use ${base}` : downloadLabel(info);
    const press = () => isInUse || (isChosen ? bench.base.fetchStated() : bench.base.use(base));
    return this.#option(
      html`${title} ${isAdvised ? html`<span class="badge">recommended</span>` : nothing}`,
      [line, info.name],
      isChosen,
      html`<button id=${base} class=${isAdvised && !stated ? "primary" : ""} aria-disabled=${isInUse} @click=${press}>${label}</button>`,
    );
  }

  #none() {
    const { bench } = this;
    const isChosen = !statedBase(bench.chosen);
    const isInUse = isChosen && (bench.chosen.base === "none" || !arePhotos(bench.data));
    return this.#option(
      "None",
      ["Learns from scratch. That suits digits and drawings, but needs thousands of photos."],
      isInUse,
      html`<button id="none" aria-disabled=${isInUse} @click=${() => isInUse || bench.base.choose("none")}>${isInUse ? "In use" : "Use none"}</button>`,
    );
  }

  #unfreezing() {
    const { bench } = this;
    const resolved = this.#resolved;
    if (!resolved) return nothing;
    const most = bench.plan?.base?.blocks ?? 0;
    const counts = new Set([0, 1, 2, 3, 4, resolved.unfreeze].filter((count) => count <= most));
    const choices = [...counts].map(
      (count): Choice<number> => [count, count ? `The last ${plural(count, "block")}` : "None"],
    );
    const choose = (unfreeze: number) => bench.base.choose({ ...resolved, unfreeze });
    return field(
      "Blocks that learn too",
      menu(choices, resolved.unfreeze, choose, { id: "base.unfreeze" }),
    );
  }

  /** For weights that are not one of the offers. */
  #other() {
    const { base, chosen } = this.bench;
    const stated = statedBase(chosen);
    const info = stated && base.info(stated);
    if (!info || info.bytes) return nothing;
    return info.isAtHand
      ? html`<p>In use: your own weights for <code>${info.name ?? this.#resolved?.name}</code>.</p>`
      : awaitingBase(this.bench);
  }

  override render() {
    const { base } = this.bench;
    return html`<section class="card stack">
      <div>
        <h3 id="base" tabindex="-1">Pretrained base</h3>
        <p class="note">A network that has learned from millions of photos, so that yours can learn from ten a class. It is downloaded once, and kept. No picture leaves this machine.</p>
      </div>
      <ul>${offers.map((offer) => this.#offer(offer))}${this.#none()}</ul>
      ${this.#other()}
      ${base.loading ? waiting("Download", base.loading) : problem(base.failure)}
      <div class="spread">${this.#unfreezing()}${weightsButton(this.bench, "small")}</div>
    </section>`;
  }
}
