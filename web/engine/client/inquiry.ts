import type { Inquiries } from "../../../bindings/core.d.ts";
import type { Rows } from "../protocol.ts";
import type { Data, DataSource, Row } from "../types/data.ts";
import type { WorkOptions } from "../types/model.ts";
import type { HeldPredictor } from "../worker/predictor.ts";
import { cancellable } from "./abort.ts";
import { withRows } from "./data.ts";
import { newId, type Session } from "./resource.ts";

/** Asks a long question one slice at a time, so that other calls have their turn in between. */
export function inquire<Kind extends keyof Inquiries>(
  session: Session<HeldPredictor>,
  kind: Kind,
  { signal, onProgress, ...request }: WorkOptions & { column?: string } = {},
  source?: Data | DataSource | Row,
): Promise<Inquiries[Kind][]> {
  return cancellable(signal, (stopped, guard) =>
    session(async (call) => {
      const id = newId();
      const begin = (rows: Promise<Rows> | number) => call("beginInquiry", id, kind, request, rows);
      try {
        let slice = await (kind === "explain"
          ? withRows(source as DataSource, {}, begin)
          : begin(0));
        const results: unknown[][] = [];
        for (;;) {
          results.push(slice.results);
          guard(onProgress)(slice.share);
          if (slice.share === 1 || stopped.aborted) return results.flat() as Inquiries[Kind][];
          slice = await call("advanceInquiry", id);
        }
      } finally {
        await call("endInquiry", id);
      }
    }),
  );
}
