// What the readers of Excel's and OpenDocument's workbooks have in common.
import type { Grid } from "./grid.ts";

export interface Sheet {
  name: string;
  hidden: boolean;
}

export interface Book {
  /** Goes through the sheets in order, and reads each one for which `gridFor` gives a grid. */
  read(gridFor: (sheet: Sheet) => Grid | undefined, onProgress: (share: number) => void): void;
  /** Whether the workbook asks whoever opens it to calculate its formulas. */
  asksToCalculate: boolean;
}

/** The files in a workbook's archive, by `keyOf` their paths. */
export type Files = Map<string, Uint8Array>;

/** A part's path is an address, in any letter case. It can name no scheme and no host. */
export function keyOf(path: string, folder = ""): string {
  const address = `zip://parts/${path.startsWith("/") ? "" : folder}${path.replace(/^\/+/, "")}`;
  return new URL(address).pathname.slice(1).toLowerCase();
}
