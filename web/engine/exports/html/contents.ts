import type { RowObject } from "../../../../bindings/types/data.ts";
import type { Signature } from "../../../../bindings/types/model.ts";
import type {
  Dependence,
  Importance,
  Overview,
  Report,
} from "../../../../bindings/types/results.ts";
import type { Pictures } from "../../types/data.ts";

/** All that an HTML report shows. */
export interface Contents {
  /** Its notes, and its sample of text, are those that may be shown. */
  report: Report;
  signature: Signature;
  /** A model file of version 1 has none. */
  overview: Overview | null;
  /** How far the answers move when each column is shuffled, largest first. */
  influence: Importance[];
  dependences: [column: string, Dependence][];
  /** Those of the overview's mistakes, if they were asked for. */
  rows?: RowObject[];
  pictures?: Pictures;
}

/** The part that a model is judged by: the test rows, or else the best that there are. */
export function judgedBy(report: Report) {
  const part = report.test ? "test" : report.validation ? "validation" : "train";
  return { part, scores: report[part] ?? report.train } as const;
}

/** What one example is called. */
export function nounOf({ picture, inputShape }: Signature): string {
  return picture || inputShape.length === 3 ? "picture" : "row";
}
