import type { Plan, Recipe } from "../../engine/index.ts";
import type { Project } from "./project.ts";
import { type Path, pinned, same, valueAt, withValue } from "./recipe.ts";

/** A setting and its new value. Undefined leaves it to its default. */
export type Edit = readonly [Path, unknown];

/** The part of a project that holds its recipe. */
type Stored = Pick<Project, "chosen" | "resolved" | "refused">;

/** A recipe as it is being edited, with its history. The project takes what the engine accepts. */
export class Draft {
  /** What the user has chosen, without the defaults. */
  chosen: Recipe;
  /** What the forms show: the resolved recipe, with any edit that the engine has not accepted. */
  shown: Recipe;

  readonly #stored: Stored;
  readonly #earlier: Recipe[] = [];

  constructor(stored: Stored) {
    this.#stored = stored;
    this.chosen = stored.chosen;
    this.shown = stored.resolved ?? stored.chosen;
  }

  get #isAccepted(): boolean {
    return same(this.chosen, this.#stored.chosen);
  }

  get canUndo(): boolean {
    return this.#earlier.length > 0 || !this.#isAccepted;
  }

  replace(chosen: Recipe) {
    if (this.#earlier.at(-1) !== this.#stored.chosen) this.#earlier.push(this.#stored.chosen);
    this.chosen = chosen;
  }

  /** Changes some settings. The network and its training otherwise stay as in `kept`, if given. */
  edit(edits: Edit[], kept?: Recipe) {
    let chosen = pinned(this.chosen, kept);
    // A new run has the settings that the forms show from its start. Layers set the code's size.
    const stale = [
      "earlierSettings",
      ...(edits.some(([[key]]) => key === "layers") ? ["codeSize"] : []),
    ];
    for (const [path, value] of [...stale.map((key): Edit => [[key], undefined]), ...edits]) {
      chosen = withValue(chosen, path, value, this.shown);
      if (value !== undefined) this.shown = withValue(this.shown, path, value);
    }
    this.replace(chosen);
  }

  /** Goes back to the last recipe that was accepted, or if this is that, to the one before. */
  undo() {
    const accepted = this.#stored.chosen;
    if (this.#earlier.at(-1) === accepted) this.#earlier.pop();
    this.chosen = (this.#isAccepted ? this.#earlier.pop() : undefined) ?? accepted;
  }

  /** Takes note of the plan of `chosen`, if it has one. The draft may have moved on from it. */
  accept(chosen: Recipe, plan?: Pick<Plan, "recipe" | "provisional">) {
    this.#stored.chosen = chosen;
    this.#stored.resolved = plan?.provisional ? undefined : plan?.recipe;
    if (chosen === this.chosen) this.shown = plan?.recipe ?? chosen;
  }

  /** Has a refused recipe stored with the project, or with nothing forgets the last one. */
  storeRefused(chosen?: Recipe) {
    this.#stored.refused = chosen && { chosen, shown: this.shown };
  }

  /** Takes up the stored edits that the engine had refused. False if there are none. */
  restoreRefused(): boolean {
    const { refused } = this.#stored;
    if (refused) ({ chosen: this.chosen, shown: this.shown } = refused);
    return refused !== undefined;
  }

  /** Follows the settings that a run's controls have changed in its `recipe`. */
  follow(paths: Path[], recipe: Recipe) {
    const stored = this.#stored;
    for (const path of paths) {
      const change = (old: Recipe) =>
        withValue(pinned(old, stored.resolved), path, valueAt(recipe, path), this.shown);
      [stored.chosen, stored.resolved, this.chosen, this.shown] = [
        change(stored.chosen),
        change(stored.resolved ?? recipe),
        change(this.chosen),
        change(this.shown),
      ];
    }
  }
}
