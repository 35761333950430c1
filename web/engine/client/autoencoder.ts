// An autoencoder's answers as objects. Only a page that uses one downloads this.
import type { Reconstructions } from "../../../bindings/core.d.ts";
import type { Signature } from "../../../bindings/types/model.ts";
import type { RebuiltRow, Reconstruction, ShownRow } from "../types/autoencoder.ts";
import type { HeldPredictor } from "../worker/predictor.ts";
import type { HeldRun } from "../worker/run.ts";
import { wrongArgument } from "./arguments.ts";
import type { Caller } from "./resource.ts";

function rowsOf(cells: Float64Array, { columns, inputShape }: Signature): Reconstruction[] {
  const width = columns.length || inputShape.reduce((size, side) => size * side);
  return Array.from({ length: cells.length / width }, (_, row) => {
    const own = cells.subarray(row * width, (row + 1) * width);
    if (columns.length === 0) return new Float32Array(own);
    return Object.fromEntries(
      columns.map(({ name, categories }, at) => {
        const cell = own[at] as number;
        return [name, categories ? (categories[cell] ?? null) : cell];
      }),
    );
  });
}

export function rebuiltRows(
  { errors, codes, cells, oddest }: Reconstructions,
  signature: Signature,
): RebuiltRow[] {
  const size = signature.code?.size ?? 0;
  return rowsOf(cells, signature).map((reconstruction, row) => ({
    error: errors[row] as number,
    code: [...codes.subarray(row * size, (row + 1) * size)],
    reconstruction,
    ...(oddest.length > 0 && { oddest: signature.columns[oddest[row] as number]?.name }),
  }));
}

export async function decode(call: Caller<HeldPredictor>, codes: ArrayLike<number>[]) {
  if (!Array.isArray(codes) || !codes.every((code) => typeof code === "object" && code)) {
    throw wrongArgument(codes, "a list of codes, such as [prediction.code]");
  }
  const { cells, signature } = await call(
    "decode",
    codes.map((code) => Array.from(code)),
  );
  return rowsOf(cells, signature);
}

export async function shownRows(
  call: Caller<HeldRun>,
  part: Parameters<HeldRun["showRows"]>[0],
  asked: ArrayLike<number>,
): Promise<ShownRow[]> {
  const rows = Array.from(asked ?? []);
  const { signature, ...shown } = await call("showRows", part, rows);
  const [inputs, noisy] = [rowsOf(shown.inputs, signature), rowsOf(shown.noisy, signature)];
  return rebuiltRows(shown, signature).map((rebuilt, at) => ({
    row: rows[at] as number,
    input: inputs[at] as Reconstruction,
    ...(noisy.length > 0 && { noisy: noisy[at] }),
    ...rebuilt,
  }));
}
