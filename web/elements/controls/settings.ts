import { html, nothing } from "lit";
import type { LiveSettings, Run } from "../../engine/index.ts";
import { isChoosing, isRunning, settingsOf } from "../shared/source.ts";
import { menu, numberField } from "../shared/widgets.ts";

export const settingNames = ["rate", "batch", "l1", "l2", "epochs"] as const;

type Option = number | "all";

export const rates = [0.00001, 0.0001, 0.0003, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10];
export const penalties = [0, 0.00001, 0.0001, 0.0003, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1];
export const batchSizes = [1, 2, 4, 10, 16, 32, 64, 128, 256];

function sizeOf(option: Option): number {
  return option === "all" ? Number.MAX_VALUE : option;
}

/** A field for each of `shown` that names a setting which can change during a run. */
export function liveSettings(
  run: Run,
  shown: readonly string[],
  set: (settings: LiveSettings) => void,
) {
  const { optimizer, batchSize, l1 = 0, l2 = 0, epochs } = settingsOf(run);
  const choose = (name: string, key: keyof LiveSettings, current: Option, offers: Option[]) => {
    const options = [...new Set([...offers, current])].sort((a, b) => sizeOf(a) - sizeOf(b));
    return menu(name, options.map(String), String(current), (text) =>
      set({ [key]: options.find((option) => String(option) === text) }),
    );
  };
  const mutates = optimizer.type === "mutation";
  const fields: Record<string, unknown> = {
    rate: choose(
      mutates ? "Size of change" : "Learning rate",
      "learningRate",
      optimizer.learningRate,
      rates,
    ),
    batch: choose("Batch size", "batchSize", batchSize, [...batchSizes, "all"]),
    l1: choose("L1 penalty", "l1", l1, penalties),
    l2: choose("L2 penalty", "l2", l2, penalties),
    epochs: numberField(
      mutates ? "Changes" : "Epochs",
      epochs,
      (value) => set({ epochs: value }),
      true,
    ),
  };
  const wanted = shown.flatMap((name) => fields[name] ?? []);
  // What they show is about to be replaced.
  const waits = isChoosing(run) && isRunning(run);
  return wanted.length > 0
    ? html`<div class="row settings" ?inert=${waits}>${wanted}</div>`
    : nothing;
}
