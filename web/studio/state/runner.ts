import { hasEnded, playback, type Speed } from "../../elements/shared/playback.ts";
import { isChoosing } from "../../elements/shared/source.ts";
import type { Recipe, Run } from "../../engine/index.ts";
import { differences, type Path } from "./recipe.ts";

/** What a runner tells the owner of the recipe. */
export interface RunEvents {
  /** The run's controls have changed these settings of its recipe: its seed or threshold, say. */
  settingsChanged(paths: Path[], recipe: Recipe): void;
  /** It has chosen among networks, and its recipe is now that of the best. */
  networkChosen(run: Run): void;
  /** Its worker has died, and it is gone. */
  lost(message?: string): void;
  /** Anything that the page shows of it, apart from its progress while it trains. */
  changed(): void;
}

/** Holds a project's run, and hands the way in which it plays on to the next one. */
export class Runner {
  run?: Run;
  /** Start the run as soon as it is ready. */
  autoplay = false;

  /** Steps per second at which a person can watch, for a problem that has such a pace. */
  readonly #pace?: number;
  readonly #events: RunEvents;
  /** The speed that the last run played at. */
  #speed: Speed;
  /** The run that is being replaced. */
  #outgoing?: Run;

  constructor(pace: number | undefined, events: RunEvents) {
    this.#pace = pace;
    this.#speed = pace ? "watch" : "full";
    this.#events = events;
  }

  /** The run, or until it is ready the one before it, so that live views do not flicker. */
  get shown(): Run | undefined {
    return this.run ?? this.#outgoing;
  }

  /** Makes the next run play if `run` does, and at its speed. */
  #playLike(run: Run) {
    this.autoplay ||= playback(run).playing;
    this.#speed = playback(run).speed;
  }

  /** Goes on from the runner that the project had before its data was made again. */
  takeOver(last: Runner) {
    if (last.run) this.#playLike(last.run);
    else this.#speed = last.#speed;
  }

  adopt(run: Run) {
    // Until now the controls were the last run's.
    if (this.#outgoing) this.#playLike(this.#outgoing);
    this.run = run;
    this.#follow(run);
    Object.assign(playback(run), { pace: this.#pace ?? 200, speed: this.#speed });
  }

  /** Starts the run if that was asked for and is `possible`. Either way the wish ends here. */
  playIfAsked(possible: boolean) {
    const { run } = this;
    if (this.autoplay && run && possible && !hasEnded(run)) void playback(run).play();
    this.autoplay = false;
  }

  /** Lets go of the run. It stays on show, and is not freed, until `users` have done with it. */
  drop(users: Promise<unknown>[]) {
    const { run } = this;
    if (!run) return;
    this.#playLike(run);
    this.run = undefined;
    this.#outgoing = run;
    void Promise.allSettled([...users, playback(run).pause()]).then(() => {
      if (this.#outgoing === run) this.#outgoing = undefined;
      this.#events.changed();
      run.dispose();
    });
  }

  #follow(run: Run) {
    let { recipe } = run;
    let training = false;
    let choosing = isChoosing(run);
    run.addEventListener("progress", () => {
      if (run !== this.run) return;
      const { state, step, message } = run.progress;
      if (state === "failed") {
        this.#speed = playback(run).speed;
        this.run = undefined;
        run.dispose();
        return this.#events.lost(message);
      }
      const paths = choosing || recipe === run.recipe ? [] : differences(recipe, run.recipe);
      recipe = run.recipe;
      if (choosing && !isChoosing(run)) this.#events.networkChosen(run);
      choosing = isChoosing(run);
      if (paths.length) this.#events.settingsChanged(paths, recipe);
      const wasTraining = training;
      training = state === "running" && step > 0;
      if (paths.length || !training || !wasTraining) this.#events.changed();
    });
  }
}
