import type { Run } from "../../engine/index.ts";

export type Speed = "slow" | "watch" | "full";

/** How fast a run plays. Every control of one run shares it. */
class Playback {
  /** The steps per second at which a person can watch this run learn. */
  pace?: number;
  speed: Speed = "watch";
  /** True while the run is paused only because nobody can see it. */
  waiting = false;
  readonly #run: Run;
  /** The last request to play or pause, until the worker has answered it. */
  #asked?: { playing: boolean };

  constructor(run: Run) {
    this.#run = run;
  }

  /** Undefined at full speed. */
  get stepsPerSecond(): number | undefined {
    if (this.pace === undefined || this.speed === "full") return undefined;
    return this.speed === "slow" ? this.pace / 10 : this.pace;
  }

  /** Whether the run is running, or will be once a busy worker has heard what was asked. */
  get playing(): boolean {
    return this.#asked?.playing ?? this.#run.progress.state === "running";
  }

  /** Trains on, or again from the start when the run has ended. */
  play(): Promise<void> {
    return this.#ask(true);
  }

  pause(): Promise<void> {
    return this.#ask(false);
  }

  async #ask(playing: boolean, waiting = false): Promise<void> {
    const run = this.#run;
    const asked = { playing };
    this.#asked = asked;
    this.waiting = waiting;
    try {
      if (playing && hasEnded(run)) await run.replay();
      if (asked !== this.#asked) return;
      await (playing ? run.start({ stepsPerSecond: this.stepsPerSecond }) : run.pause());
    } finally {
      if (asked === this.#asked) this.#asked = undefined;
    }
  }

  async setSpeed(speed: Speed): Promise<void> {
    this.speed = speed;
    if (this.playing) await this.play();
  }

  /** A paced run exists to be watched, so it waits while it is off the screen. */
  async setWatched(watched: boolean): Promise<void> {
    if (watched && this.waiting) {
      this.waiting = false;
      if (!hasEnded(this.#run)) await this.play();
    } else if (!watched && this.playing && this.stepsPerSecond !== undefined) {
      await this.#ask(false, true);
    }
  }
}

export function hasEnded(run: Run): boolean {
  return ["done", "diverged", "failed"].includes(run.progress.state);
}

const playbacks = new WeakMap<Run, Playback>();

export function playback(run: Run): Playback {
  const found = playbacks.get(run) ?? new Playback(run);
  playbacks.set(run, found);
  return found;
}
