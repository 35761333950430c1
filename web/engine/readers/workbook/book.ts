// What the readers of Excel's and OpenDocument's workbooks have in common.
import type { Grid } from "./grid.ts";

export interface Sheet {
  name: string;
  hidden: boolean;
  /** The size of its XML. */
  bytes: number;
  /** `onRead` is told of each piece of those bytes. */
  read(grid: Grid, onRead: (bytes: number) => void): void;
}

export interface Book {
  sheets: Sheet[];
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
