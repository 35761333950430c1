import { css, html, nothing } from "lit";
import { customElement, state } from "lit/decorators.js";
import { foldsKind } from "../../../elements/folds/kind.ts";
import type { Photo } from "../../../elements/photo/photo.ts";
import { contentsOf } from "../../../elements/shared/contents.ts";
import { resultsOn } from "../../../elements/shared/derived.ts";
import { faultOf } from "../../../elements/shared/mistakes.ts";
import { isRun, readsDigits, readsPictures, type Source } from "../../../elements/shared/source.ts";
import { formatNumber } from "../../../engine/display/format.ts";
import type { ErrorDetails, History, Model, ReadOptions, Run } from "../../../engine/index.ts";
import { type Contents, saveAs, stem } from "../../shared/download.ts";
import { BenchElement } from "../../shared/element.ts";
import { goOnCard } from "../../shared/going-on.ts";
import { icon } from "../../shared/icons.ts";
import { keptText } from "../../shared/kept-text.ts";
import { fileButton, heading, problem } from "../../shared/parts.ts";
import { readingFields } from "../../shared/reading.ts";
import { pageStyles } from "../../shared/styles.ts";
import { untrained } from "../../shared/untrained.ts";
import { isAboutReading } from "../../state/faults.ts";
import { openModel } from "../../state/intake.ts";
import { inWords, phrasesOf } from "../../state/messages.ts";
import { keptAs, reportOf } from "../../state/results.ts";
import { keptForm } from "./form.ts";
import { isPicture, picturesIn } from "./pictures.ts";
import "./share.ts";

/** So many dropped pictures can be looked through, and need no CSV. */
const mostUnscored = 12;

const modelFiles = [
  ["Model", "Opens here, in JavaScript and in C++", ".safetensors", "save"],
  ["ONNX", "For other runtimes, with the preprocessing", ".onnx", "toOnnx"],
  ["PyTorch script", "Rebuilds the network and loads the model file", ".py", "toPyTorch"],
  ["Report", "The scores as plain text", "-report.txt", "summary"],
] as const;

/** The curves that were measured, a column each. */
function historyCsv(history: History): string {
  const columns = (Object.entries(history) as [string, Float64Array][]).filter(([, values]) =>
    values.some(Number.isFinite),
  );
  const lines = Array.from(history.epoch, (_, point) =>
    columns.map(([, values]) => (Number.isFinite(values[point]) ? values[point] : "")).join(),
  );
  return `${[columns.map(([name]) => name).join(), ...lines].join("\n")}\n`;
}

/** Predicting, and taking the model away. */
@customElement("studio-use")
export class Use extends BenchElement {
  static override styles = [
    pageStyles,
    css`
      netling-samples { --netling-sample-height: 18em; }
      .top { display: grid; grid-template-columns: minmax(0, 2fr) minmax(0, 1fr); gap: 12px; }
      .top > div { grid-template-rows: 1fr; }
      .saves { display: grid; grid-template-columns: minmax(0, 1fr); margin: 0 -8px -6px; }
      .saves button { justify-content: start; gap: 12px; padding: 6px 8px; border: 0; text-align: left; }
      .saves label.note { display: flex; align-items: start; gap: 4px; padding: 0 8px 6px 32px; }
      .saves .icon { color: var(--n-accent); }
      .saves .note { display: block; font-weight: 400; }
      @media (max-width: 760px) { .top { grid-template-columns: minmax(0, 1fr); } }
    `,
  ];

  /** Whether the HTML report may hold rows and cells of the data. */
  @state() private showsCells = false;
  @state() private scoring?: {
    name: string;
    files: File[];
    read: ReadOptions;
    notes?: string[];
    fault?: ErrorDetails;
  };

  get #source(): Source | undefined {
    const { run, model } = this.bench;
    return model ?? (run?.progress.step ? run : undefined);
  }

  protected override updated() {
    if (!this.isConnected) return; // The change of step that removed it also draws it once more.
    const source = this.#source;
    const scores = source && !this.bench.writes;
    this.studio.score = scores ? (files) => this.#take(source, files) : undefined;
  }

  override disconnectedCallback() {
    super.disconnectedCallback();
    this.studio.score = undefined;
  }

  /** Lends `job` the model as it is now. */
  async #withModel<T>(source: Source, job: (model: Model) => Promise<T>): Promise<T> {
    if (!isRun(source)) return job(source);
    const folds = resultsOn(source.data).find(foldsKind(this.bench.project.folds), source)?.value;
    const model = await source.model({ folds });
    return job(model).finally(() => model.dispose());
  }

  /** Pictures are shown with their answers. Other files, and those chosen for it, are scored. */
  async #take(source: Source, files: File[], wantsCsv = false) {
    const photo = this.renderRoot.querySelector<Photo>("netling-photo");
    const isShown = photo && files.every(isPicture) && files.length <= mostUnscored;
    const scoring = wantsCsv || !isShown ? this.#score(source, files) : undefined;
    if (photo) photo.add(await picturesIn(files));
    if (isShown && !wantsCsv) photo.scrollIntoView({ block: "nearest" });
    await scoring;
  }

  async #score(source: Source, files: File[], read: ReadOptions = {}) {
    const [file] = files;
    if (!file) return;
    const name = files.length > 1 ? `${files.length} files` : file.name;
    const pictures = files.length > 1 || file.type.startsWith("image/");
    this.scoring = { name, files, read };
    try {
      const { csv, notes } = await this.#withModel(source, (model) =>
        model.score(pictures ? files : file, read),
      );
      saveAs(`${stem(name)}-predictions.csv`, csv);
      this.scoring = { name, files, read, notes };
    } catch (error) {
      this.scoring = { name, files, read, fault: faultOf(error) };
    }
  }

  #scoreCard(source: Source) {
    const { name, files = [], read = {}, notes, fault } = this.scoring ?? {};
    const named = (notes ?? []).flatMap(phrasesOf).some(({ path }) => path?.[0] === "options");
    const doubted = Object.keys(read).length > 0 || isAboutReading(fault) || named;
    const reread = (change: ReadOptions) => this.#score(source, files, { ...read, ...change });
    const table = source.signature.columns.length > 0;
    const working = Boolean(name && !notes && !fault);
    const take = (files: File[]) => this.#take(source, files, true);
    return html`<section class="card stack">
      <div class="spread">
        <div>
          <h3>Score another file</h3>
          <p class="note">${table ? "Drop it here, and get its rows back as CSV with their predictions." : "Choose images or their zip, and get a CSV with a prediction for each."}</p>
        </div>
        ${fileButton(html`${icon("upload")}Choose ${table ? "a file" : "images"}`, { name: "score", multiple: !table, disabled: working, take })}
      </div>
      <div class="note" role="status" ?hidden=${!working && !notes}>
        ${working ? `Scoring ${name}…` : html`The predictions for ${name} are in your downloads.<ul class="notes">${notes?.map((note) => html`<li>${inWords(note)}</li>`)}</ul>`}
      </div>
      ${problem(fault && inWords(fault))}
      ${table && name ? html`<details ?open=${doubted}><summary>Score it again, read another way</summary>${readingFields(read, reread)}</details>` : nothing}
    </section>`;
  }

  /** Which run is saved, by the name that the comparison has for it. */
  #identity(run: Run) {
    const { keeper, project } = this.bench;
    const report = reportOf(run);
    if (!report) return run.progress.state === "running" ? "This is the run in training." : "";
    const kept = keptAs(report, keeper.runs, project);
    if (!kept) {
      const how = report.edited ? "as you edited it" : `at epoch ${formatNumber(report.epochs)}`;
      return `This is the present run ${how}. It is not among the kept runs.`;
    }
    const otherThreshold = kept.report.threshold !== report.threshold;
    return html`This is <strong>run ${kept.number}</strong>${otherThreshold ? `, with a threshold of ${formatNumber(report.threshold)}` : ""}.`;
  }

  #htmlReport(source: Source) {
    const cells = this.showsCells;
    const rows = cells && isRun(source) ? (source.test ?? source.data) : undefined;
    return this.#withModel(source, (model) => model.toHtml({ cells, rows }));
  }

  #saveCard(source: Source) {
    const toggleCells = () => {
      this.showsCells = !this.showsCells;
    };
    const name = stem(this.bench.project.name);
    const button = (title: string, line: string, ending: string, make: () => Promise<Contents>) => {
      const save = () =>
        make().then(
          (contents) => saveAs(name + ending, contents),
          (error) => this.studio.fail(error),
        );
      return html`<button @click=${save}>${icon("download")}<span>${title}<span class="note">${line}</span></span></button>`;
    };
    return html`<section class="card stack">
      <div>
        <h3>Take it with you</h3>
        ${isRun(source) ? html`<p class="note" role="status">${this.#identity(source)}</p>` : nothing}
      </div>
      <div class="saves">
        ${modelFiles.map(([title, line, ending, method]) =>
          button(title, line, ending, () =>
            this.#withModel<Contents>(source, (model) => model[method]()),
          ),
        )}
        ${button("Full report", "One HTML file with charts, to send or print", "-report.html", () => this.#htmlReport(source))}
        <label class="note" ?hidden=${this.bench.writes}><input type="checkbox" .checked=${this.showsCells} @change=${toggleCells}>
          With ${isRun(source) ? "the worst mistakes' rows, and " : ""}the cells that notes quote</label>
        ${isRun(source) ? button("History", "The learning curves as CSV", "-history.csv", () => source.history().then(historyCsv)) : nothing}
      </div>
      <p class="note">${contentsOf(source.signature)}</p>
    </section>`;
  }

  #writer(source: Source) {
    const { prompt = "" } = this.bench.project;
    return html`${keptText(this, "prompt", source)}
      <netling-samples .heading=${prompt ? "What it writes from there" : undefined} length="1000" count="40" .prompt=${prompt} .source=${source}></netling-samples>`;
  }

  #predictor(source: Source) {
    if (source.signature.columns.length) return keptForm(this, source);
    const pad = readsDigits(source);
    return html`${pad ? html`<netling-pad .source=${source}></netling-pad>` : nothing}
      ${readsPictures(source) ? html`<netling-photo .source=${source}></netling-photo>` : nothing}
      ${source.signature.code && source.signature.code.size > 1 ? html`<netling-code-map .source=${source}></netling-code-map>` : nothing}
      ${isRun(source) && !pad && !source.signature.code ? html`<netling-predictions .source=${source}></netling-predictions>` : nothing}`;
  }

  override render() {
    const { studio } = this;
    const { run, model, data, writes } = this.bench;
    const source = this.#source;
    const open = fileButton("Open a saved model", {
      name: "model",
      take: (files) => openModel(studio, files[0] as File),
    });
    const unfinished = run?.progress.state !== "done" && source === run;
    return html`<div class="stack">
      ${heading("Put it to work", source && unfinished ? "Training has not finished. These are the weights as they are now." : `${writes ? "Have it write" : "Ask it about new cases"}, or take it elsewhere.`, open)}
      ${
        source
          ? html`<div class="top">
              <div class="stack">${writes ? this.#writer(source) : [this.#predictor(source), this.#scoreCard(source)]}</div>
              ${this.#saveCard(source)}
            </div>`
          : this.bench.project.diverged
            ? nothing
            : untrained(
                studio,
                "Once it has, you can ask it for predictions and save it. Its set-up can be shared already.",
              )
      }
      ${source && !source.signature.base && (readsDigits(source) || data?.kind === "images") ? html`<netling-features .source=${source}></netling-features>` : nothing}
      ${source?.signature.heads && writes ? keptText(this, "attention", source) : nothing}
      ${goOnCard(studio, this.bench)}
      ${model && html`<netling-scores .source=${model}></netling-scores>`}
      ${model?.report.folds && html`<netling-folds .source=${model}></netling-folds>`}
      <studio-share .studio=${studio}></studio-share>
    </div>`;
  }
}
