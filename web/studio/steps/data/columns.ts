import { css, html, nothing } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { histogram } from "../../../elements/shared/histogram.ts";
import { namedValues, objectSchema } from "../../../elements/shared/schema.ts";
import { spreadOf } from "../../../elements/shared/spread.ts";
import { formatCount } from "../../../engine/display/format.ts";
import { titleOf } from "../../../engine/display/names.ts";
import type { ColumnSummary } from "../../../engine/index.ts";
import { BenchElement } from "../../shared/element.ts";
import { icon } from "../../shared/icons.ts";
import { type Choice, menu } from "../../shared/parts.ts";
import { settingStyles, settings } from "../../shared/setting.ts";
import { pageStyles } from "../../shared/styles.ts";
import { setEncoding, setType, statedType } from "../../state/columns.ts";
import { isFaultWithin } from "../../state/faults.ts";
import { faultAt, inWords } from "../../state/messages.ts";
import { isObject, type Path, placeOf, targetsOf, valueAt } from "../../state/recipe.ts";
import { labelOf } from "../../state/vocabulary.ts";
import { setTargets } from "./target.ts";

/** The encodings that a column of the other kind cannot have. */
const unsuited = {
  quantity: ["oneHot", "binary", "embedding", "text", "characters"],
  category: ["standardize", "raw"],
};

/** Each column: what it holds, and what the network does with it. */
@customElement("studio-columns")
export class Columns extends BenchElement {
  static override styles = [
    pageStyles,
    settingStyles,
    css`
      th, td { padding-block: 5px; }
      tr > :first-child { padding-left: 0; }
      tbody th { max-width: 220px; }
      .shape { display: grid; grid-template-columns: 84px minmax(100px, max-content); align-items: center; gap: 10px; max-width: 290px; }
      .kind select { width: 104px; border-color: transparent; }
      .kind select:hover { border-color: var(--n-border); }
      .type { padding-left: 11px; }
      select { width: 176px; max-width: none; min-height: 30px; }
      .why { width: 26%; min-width: 170px; white-space: normal; }
      .out th, .out select { color: var(--n-muted); }
      .out .histogram { fill: var(--n-muted); opacity: 0.4; }
      .target select { border-color: var(--n-accent); background-color: var(--tint); color: var(--n-accent); font-weight: 600; }
      .open td { padding: 0 0 6px 24px; white-space: normal; }
      .open div { max-width: 640px; }
      .open select { width: 100%; }
      .open .setting:first-of-type { border-top: 0; }
      thead th:nth-child(2) { padding-left: 19px; }
      @media (max-width: 700px) {
        thead { display: none; }
        tr { display: grid; grid-template: "name shape shape" "kind use more" "missing why why" / minmax(104px, 2fr) minmax(0, 3fr) 28px; align-items: center; gap: 2px 6px; padding: 8px 0; border-top: 1px solid var(--n-border); }
        th, td { padding: 0; border: 0; }
        tbody th { grid-area: name; white-space: normal !important; overflow-wrap: anywhere; }
        .values { grid-area: shape; }
        .shape { grid-template-columns: 60px minmax(0, 1fr); }
        .kind { grid-area: kind; }
        .kind select, .type { padding-left: 0; }
        .missing { grid-area: missing; font-size: 12.5px; text-align: left; }
        .missing::after { content: " missing"; }
        .missing.muted { display: none; }
        .use { grid-area: use; }
        .use select { width: 100%; }
        .why { grid-area: why; width: auto; min-width: 0; }
        .open { display: block; border: 0; }
        .open td { display: block; padding: 0; }
      }
    `,
  ];

  @property({ attribute: false }) columns: ColumnSummary[] = [];
  @state() private opened?: string;

  override reveal([key, name, setting]: Path) {
    if (key === "columns" && setting) this.opened = String(name);
  }

  get #schema() {
    return this.studio.schema.properties?.columns?.additionalProperties;
  }

  #type({ name, type, used }: ColumnSummary, changeable: boolean) {
    const current = statedType(this.bench, name) ?? type;
    if (!changeable) return html`<span class="type">${titleOf(current)}</span>`;
    const types = new Set([...namedValues(objectSchema(this.#schema)?.properties?.type), current]);
    const choices = [...types].map((value): Choice<unknown> => [value, titleOf(value)]);
    return menu(choices, current, (type) => setType(this.bench, name, type, used), {
      label: `Type of ${name}`,
    });
  }

  /** A text is used if its words tell something about the target, so that has to be known first. */
  #isUndecided({ type }: ColumnSummary): boolean {
    return type === "text" && this.bench.needsTarget;
  }

  #use(column: ColumnSummary) {
    const { name, type: judged, used } = column;
    const { studio, bench } = this;
    const targets = targetsOf(bench.recipe);
    const path = ["columns", name];
    const stated = valueAt(bench.recipe, path);
    const type = statedType(bench, name) ?? judged;
    const isTarget = targets.includes(name);
    const usual = used ? "input" : this.#isUndecided(column) ? "undecided" : "ignore";
    const encoding = (isObject(stated) ? stated.encode : stated) ?? usual;
    const wrong = unsuited[type === "number" || type === "date" ? "quantity" : "category"];
    const offered = bench.needsTarget ? [] : namedValues(this.#schema);
    const uses = new Set(offered.filter((value) => !wrong.includes(String(value))));
    if (!isTarget) uses.add(encoding);
    const choices = [...uses].map((value): Choice<unknown> => [value, labelOf(value)]);
    choices.push(["target", "The target"]);
    // Whether two values are a yes and a no is for the engine to say.
    const areLabels = [name, ...targets].every(
      (own) => bench.data?.columns.find((column) => column.name === own)?.distinct === 2,
    );
    const areNumbers = bench.plan?.task === "regression" && type === "number";
    if (bench.plan && !isTarget && (areLabels || areNumbers)) {
      choices.push(["another", "Another target"]);
    }
    const choose = async (use: unknown) => {
      if (use === "target") return setTargets(studio, [name]);
      if (use === "another")
        return setTargets(studio, [...targets, name], areNumbers ? "regression" : "multiLabel");
      const others = targets.filter((target) => target !== name);
      if (isTarget) await setTargets(studio, others, bench.rebuilds ? "reconstruction" : undefined);
      return setEncoding(bench, name, use);
    };
    const invalid = isFaultWithin(bench.fault, path);
    return menu(choices, isTarget ? "target" : encoding, choose, {
      id: placeOf(path),
      label: `Use of ${name}`,
      invalid,
      disabled: Boolean(bench.from),
    });
  }

  #row(column: ColumnSummary) {
    const { bench } = this;
    const { name, missing, used, top } = column;
    const undecided = this.#isUndecided(column);
    const reason = undecided
      ? "Its words are used if they help to predict the target"
      : column.reason;
    const path = ["columns", name];
    const isTarget = targetsOf(bench.recipe).includes(name);
    const entry = valueAt(bench.recipe, path);
    // The resolved entry has the settings that apply to its type; only `base` can be absent.
    const applies = (key: string) =>
      key === "base"
        ? ["oneHot", "binary"].includes(String(valueAt(entry, ["encode"])))
        : key !== "type" && key !== "encode" && valueAt(entry, [key]) !== undefined;
    const detailed = used && !isTarget && !bench.needsTarget && !bench.from;
    const open = detailed && this.opened === name;
    const fault = faultAt(bench.fault, path);
    const toggle = () => {
      this.opened = open ? undefined : name;
    };
    return html`<tr class=${isTarget ? "target" : used || undecided ? "" : "out"}>
        <th scope="row" class="clip" title=${name}>${name}</th>
        <td class="kind">${this.#type(column, !isTarget && !bench.needsTarget && !bench.from)}</td>
        <td class="values"><div class="shape">
          ${histogram(column.histogram ?? top?.map(({ count }) => count) ?? [])}
          <span class="note clip" title=${spreadOf(column)}>${spreadOf(column)}</span>
        </div></td>
        <td class="number missing ${missing ? "" : "muted"}">${formatCount(missing)}</td>
        <td class="use">${this.#use(column)}</td>
        <td class="why ${fault ? "fault" : "note"}">${fault ?? (isTarget || !reason ? nothing : inWords(reason))}</td>
        <td>${
          detailed
            ? html`<button class="quiet square" aria-label="More about ${name}" aria-expanded=${open} @click=${toggle}>${icon(open ? "up" : "down")}</button>`
            : nothing
        }</td>
      </tr>
      ${open ? html`<tr class="open"><td colspan="7"><div>${settings(bench, objectSchema(this.#schema), path, applies)}</div></td></tr>` : nothing}`;
  }

  override render() {
    return html`<div class="scroll"><table>
      <thead><tr>
        <th>Column</th><th>Type</th><th>Values</th><th class="number">Missing</th><th>Used as</th><th>Why</th><td></td>
      </tr></thead>
      <tbody>${this.columns.map((column) => this.#row(column))}</tbody>
    </table></div>`;
  }
}
