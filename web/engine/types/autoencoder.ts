/**
 * A row as an autoencoder gives it back. A picture is its pixels from 0 to 1, as `[y][x][channel]`
 * of the signature's `inputShape`. A table's row has each column's number or category, or null for
 * none of the known categories. Dates are days since 1970.
 */
export type Reconstruction = Float32Array | Record<string, number | string | null>;

export interface RebuiltRow {
  /** The root mean square error over the row's inputs. The higher it is, the odder the row. */
  error: number;
  /** The few numbers that the row was squeezed into. */
  code: number[];
  reconstruction: Reconstruction;
  /** The column of a table that has the largest error. */
  oddest?: string;
}

/** One of a run's rows beside its reconstruction. */
export interface ShownRow extends RebuiltRow {
  row: number;
  input: Reconstruction;
  /** With the recipe's `inputNoise`. The reconstruction is then made from this. */
  noisy?: Reconstruction;
}
