// What a panel knows of the trainer that it belongs to.
import { html } from "lit";
import { formatBytes } from "../../engine/display/format.ts";
import type { Data, Recipe, Run } from "../../engine/index.ts";
import { icon } from "./icons.ts";
import type { Source } from "./source.ts";

export type Loading =
  | { state: "unseen" | "ready" | "failed" }
  /** The data is large, and waits for the reader to ask for it. `bytes` are still to download. */
  | { state: "offered"; bytes?: number }
  | { state: "loading"; share?: number };

export interface ReadersFile {
  file: File;
  kind?: "text";
  fitRecipe(data: Data, recipe: Recipe): Promise<Recipe>;
}

export interface TrainerSession {
  readonly setup?: { model?: string };
  readonly loading: Loading;
  readonly run?: Run;
  readonly usesReadersFile: boolean;
  useFile(file?: ReadersFile): Promise<void>;
  /** Replaces the run by what `make` gives for it, which trains on if that one was started. */
  rebuild(make: (run: Run) => Promise<Source>): Promise<void>;
}

export interface TrainerLink extends Element {
  readonly session: TrainerSession;
  readonly source?: Source;
  readonly theme?: string;
  readonly label?: string;
  play(): Promise<void>;
  visibilityChanged(): void;
}

/** The face of a button that starts a large download, while there is one to ask for. */
export function downloadOffer({ loading, setup }: TrainerSession) {
  if (loading.state !== "offered" || !loading.bytes) return undefined;
  const purpose = setup?.model ? "open the model" : "train";
  return html`${icon("download")}Download ${formatBytes(loading.bytes)} and ${purpose}`;
}
