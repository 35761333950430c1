import type { Scores } from "../../../bindings/types/report.ts";
import { formatNumber, formatPercent, formatScore } from "./format.ts";

function measure(name: string, format: (value?: number) => string) {
  return { name, format };
}

/** What each score is called and how it is written. */
export const measures = {
  accuracy: measure("Accuracy", formatPercent),
  auc: measure("AUC", formatScore),
  averagePrecision: measure("Average precision", formatScore),
  recall: measure("Recall", formatPercent),
  f1: measure("F1", formatScore),
  r2: measure("R²", formatScore),
  rmse: measure("RMSE", formatNumber),
  mae: measure("MAE", formatNumber),
  perplexity: measure("Perplexity", formatNumber),
};

export type MeasureKey = keyof typeof measures;

/** The scores to read first. When one of two classes is rare, accuracy says little. */
export function leadingMeasures(scores: Scores, headline?: string): MeasureKey[] {
  const keys: MeasureKey[] =
    headline === "f1"
      ? ["f1", "averagePrecision", "auc"]
      : headline === "averagePrecision"
        ? ["averagePrecision", "recall", "auc"]
        : ["perplexity", "accuracy", "auc", "r2", "rmse", "mae"];
  return keys.filter((key) => scores[key] !== undefined);
}
