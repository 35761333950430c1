import { css, html, nothing } from "lit";
import { property } from "lit/decorators.js";
import { formatCount, formatPercent, formatSeconds } from "../../engine/display/format.ts";
import type { Progress, Run } from "../../engine/index.ts";
import { define } from "../shared/define.ts";
import { icon } from "../shared/icons.ts";
import { choices, NothingToShow, numberFrom } from "../shared/mistakes.ts";
import { Panel, sourceChanged } from "../shared/panel.ts";
import { hasEnded, playback, type Speed } from "../shared/playback.ts";
import { isChoosing, isRun, isRunning, settingsOf } from "../shared/source.ts";
import { downloadOffer } from "../shared/trainer-link.ts";
import { errorMessage, progressBar, segmented } from "../shared/widgets.ts";
import { changesNote } from "./changes.ts";
import { liveSettings, settingNames } from "./settings.ts";

const usual = ["play", "step", "replay", "reseed", "pace", "status"] as const;
const known = [...usual, ...settingNames] as const;
type Control = (typeof known)[number];

const speeds: [Speed, string][] = [
  ["slow", "Slow"],
  ["watch", "Normal"],
  ["full", "Full speed"],
];

const stateNames = {
  ready: "Ready",
  running: "Training",
  paused: "Paused",
  done: "Finished",
  diverged: "Stopped",
  failed: "Stopped",
};

/** At full speed the figures change too fast to read, and each change costs a layout. */
const redrawMilliseconds = 150;

/**
 * Starts, pauses and steps a run, sets its pace and live settings, and says how far it has come.
 *
 * @tag netling-controls
 * @csspart play - The main button.
 * @csspart status - The progress bar and its figures.
 */
@define("netling-controls")
export class Controls extends Panel {
  static override styles = [
    Panel.styles,
    css`
      .bar { display: flex; flex-wrap: wrap; align-items: center; gap: 10px 16px; }
      .buttons { gap: 6px; }
      .primary { min-width: 112px; padding: 0 10px; white-space: nowrap; }
      .square { width: 36px; padding: 0; }
      .status { display: grid; flex: 1 1 240px; grid-template-columns: minmax(0, 1fr); min-width: 0; gap: 4px; font-size: 12.5px; font-variant-numeric: tabular-nums; }
      .status p { display: flex; justify-content: space-between; gap: 12px; white-space: nowrap; }
      /* What does not fit wraps out of sight. */
      .timing { display: flex; flex-wrap: wrap; justify-content: end; min-width: 0; height: 1.45em; overflow: hidden; white-space: pre; }
      .changes button { min-height: 26px; }
      .settings .field { width: 104px; }
      @media (pointer: coarse) {
        .square { width: 42px; }
      }
    `,
  ];

  /** Some of `play step replay reseed pace status rate batch l1 l2 epochs`; by default the first six. */
  @property() show?: string;
  /** The steps per second of "Normal", for a run that a script has made. */
  @property() pace?: string | number;

  protected readonly defaultHeading = "";
  protected override readonly compares = true;
  #drawnRunning = false;
  #timer?: ReturnType<typeof setTimeout>;

  protected override wake(): void {
    if (!this.sources.some(isRunning) || !this.#drawnRunning) {
      super.wake();
      return;
    }
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      super.wake();
    }, redrawMilliseconds);
  }

  protected body() {
    const shown: readonly Control[] = choices("show", this.show ?? usual.join(), known);
    const runs = this.#runs;
    if (runs.length < this.sources.length) {
      throw new NothingToShow("A saved model is already trained.");
    }
    // Of several, one that still has work to do speaks for them all.
    const run = runs.find(isRunning) ?? runs.find((one) => !hasEnded(one)) ?? runs[0];
    if (!run && this.trainers.some(({ session }) => session.loading.state === "failed"))
      this.absent();
    if (!run) this.checkTrainer();
    for (const one of runs) {
      if (this.pace) playback(one).pace = numberFrom("pace", this.pace, 0.1);
      if (this.show?.includes("pace")) playback(one).pace ??= this.#fallbackPace(one);
    }
    this.#drawnRunning = isRunning(run);

    const button = (name: "step" | "replay" | "reseed", label: string, enabled: boolean) =>
      shown.includes(name)
        ? html`<button class="square" title=${label} aria-label=${label} aria-disabled=${!enabled}
            @click=${() => enabled && this.#each((one) => this.#press(name, one))}>${icon(name)}</button>`
        : nothing;
    return html`<div class="bar">
        <div class="row buttons" ?hidden=${!usual.slice(0, 4).some((name) => shown.includes(name))}>
          ${shown.includes("play") ? this.#playButton(run) : nothing}
          ${button("step", "Take one step", !!run && !hasEnded(run))}
          ${button(
            "replay",
            "Back to the start, with the same weights",
            runs.some(({ progress }) => progress.step),
          )}
          ${button("reseed", "Back to the start, with new random weights", !!run && !runs.some(isChoosing))}
        </div>
        ${run && shown.includes("pace") ? this.#speeds(run) : nothing}
        ${shown.includes("status") ? this.#status(run) : nothing}
      </div>
      ${run ? liveSettings(run, shown, (settings) => this.#each((one) => one.set(settings))) : nothing}
      ${run ? changesNote(run, (action) => this.#each(action)) : nothing}
      ${runs.map(({ progress: { message } }, at) => errorMessage(message && runs[1] ? `${this.labels[at]}: ${message}` : message))}`;
  }

  get #runs(): Run[] {
    return this.sources.filter(isRun);
  }

  #each(action: (run: Run) => unknown): Promise<void> {
    return this.act(() => Promise.all(this.#runs.map(action)));
  }

  /** For a run with no pace of its own, whose author asks for the control: it starts at full speed. */
  #fallbackPace(run: Run): number | undefined {
    if (!this.trainer) return undefined;
    playback(run).speed = "full";
    return 200;
  }

  async #press(name: "step" | "replay" | "reseed", run: Run): Promise<void> {
    if (name === "step") await playback(run).pause();
    // Runs can be compared only on the same rows.
    await (name === "reseed" ? run.reseed(undefined, { keepSplit: true }) : run[name]());
  }

  #playButton(run?: Run) {
    const running = run?.progress.state === "running";
    let face = html`${icon("play")}${run?.progress.step ? "Continue" : "Train"}`;
    if (running) face = html`${icon("pause")}Pause`;
    else if (run && hasEnded(run)) face = html`${icon("play")}Retrain`;
    else if (this.trainer) face = downloadOffer(this.trainer.session) ?? face;
    // A run that has ended waits for the others.
    const play = (one: Run) =>
      (!hasEnded(one) || this.#runs.every(hasEnded)) && playback(one).play();
    const press = () =>
      run
        ? this.#each((one) => (running ? playback(one).pause() : play(one)))
        : this.act(() => Promise.all(this.trainers.map((trainer) => trainer.play())));
    return html`<button part="play" class="primary" aria-disabled=${!run && !this.trainer}
      @click=${press}>${face}</button>`;
  }

  #speeds(run: Run) {
    const player = playback(run);
    if (player.pace === undefined) return nothing;
    return segmented("Pace", speeds, player.speed, (speed) =>
      this.#each((one) =>
        playback(one)
          .setSpeed(speed)
          .then(() => sourceChanged(one)),
      ),
    );
  }

  #status(run?: Run) {
    const loading = this.trainer?.session.loading;
    let name = loading?.state === "loading" ? "Loading" : "Not started";
    let share = loading?.state === "loading" ? (loading.share ?? 0) : 0;
    let position = "";
    if (run && isChoosing(run)) {
      share = run.progress.stageDone ?? 0;
      name = isRunning(run) ? "Choosing a network" : share > 0 ? "Paused" : "Ready";
      position = isRunning(run)
        ? ` · ${formatPercent(share, 0)}`
        : " · this network is provisional";
    } else if (run) {
      const { state, epoch, epochs } = run.progress;
      const noun = settingsOf(run).optimizer.type === "mutation" ? "change" : "epoch";
      const done = epochs < 10 && epoch % 1 ? epoch.toFixed(2) : formatCount(Math.floor(epoch));
      name = state === "done" && epoch < epochs ? "Stopped early" : stateNames[state];
      share = state === "done" ? 1 : epoch / epochs;
      position = ` · ${noun} ${done} of ${formatCount(epochs)}`;
    }
    return html`<div part="status" class="status">
      <p><span><strong role="status">${name}</strong>${position}</span>
        <span class="muted timing">${run && playback(run).stepsPerSecond === undefined ? timing(run.progress) : nothing}</span></p>
      ${progressBar("Progress", share)}
    </div>`;
  }
}

function timing({ state, epoch, epochs, seconds, examplesPerSecond }: Progress) {
  if (!(epoch > 0 && seconds > 0)) return nothing;
  const speed = `${formatCount(Number(examplesPerSecond.toPrecision(3)))} examples/s`;
  const left = Math.ceil((seconds / epoch) * (epochs - epoch));
  const time = state === "running" ? `${formatSeconds(left)} left` : formatSeconds(seconds);
  return html`<span>${time}</span><span> · ${speed}</span>`;
}
