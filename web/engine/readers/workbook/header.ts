// A header of several rows, which merged cells give away, becomes one row.

/** A merged cell. It covers the rows `top` to `bottom`, and the indices `from` up to `to`. */
export interface Span {
  value: string;
  top: number;
  bottom: number;
  from: number;
  to: number;
}

export interface Row {
  number: number;
  /** As JSON, with the merged ones filled in. */
  cells: (string | undefined)[];
  /** How many cells the row itself holds. */
  own: number;
  /** The merged cells that cover it. */
  spans: Span[];
}

function textOf(json: string | undefined): string {
  return json?.startsWith('"') ? JSON.parse(json) : (json ?? "");
}

/** Dates, times and percentages are JSON text too, but are no names. */
function isName(json: string | undefined): boolean {
  return json?.startsWith('"') === true && !/^"[-+\d:.%TZ]*"$/.test(json);
}

function groupsOf({ spans }: Row): Span[] {
  return spans.filter(({ from, to }) => to - from > 1);
}

/** Whether `lower` goes on with the names of `upper`. `after` is the row that comes next. */
function continues(upper: Row, lower: Row, after: Row | undefined): boolean {
  const isHeading = upper.cells.every((cell) => isName(cell) || /^(19|20)\d\d$/.test(`${cell}`));
  if (lower.number !== upper.number + 1 || !isHeading) return false;
  // A name that is merged down to a row shows where the header ends.
  const reachesDown = upper.spans.some(({ bottom }) => bottom >= lower.number);
  const namesEnd = lower.cells.every(isName) && after?.cells.every(isName) === false;
  const splits = ({ from, to, bottom }: Span) =>
    bottom < lower.number && lower.cells.slice(from, to).filter(Boolean).length > 1;
  if (!groupsOf(upper).some(splits)) return reachesDown && namesEnd;
  return (
    reachesDown || namesEnd || lower.cells.some((cell, at) => isName(cell) && !upper.cells[at])
  );
}

/** A name gets its group's only where the names need that: `length` twice, or years. */
function namesOf(header: Row[]): string[] {
  const width = Math.max(...header.map(({ cells }) => cells.length));
  const groups = new Set(header.flatMap(groupsOf).map(({ value }) => textOf(value)));
  const parts = Array.from({ length: width }, (_, at) => [
    ...new Set(header.map(({ cells }) => textOf(cells[at])).filter(Boolean)),
  ]);
  const short = parts.map((names) =>
    names.filter((name, at) => !groups.has(name) || at === names.length - 1).join(" "),
  );
  const named = short.filter(Boolean);
  const suffice =
    new Set(named).size === named.length && named.every((name) => /\p{L}/u.test(name));
  const names = suffice ? short : parts.map((names) => names.join(" "));
  return names.map((name) => JSON.stringify(name));
}

/** The first rows of a sheet, with one row in the place of a header of several. */
export function joinHeader(rows: Row[]): Row[] {
  // Rows of one cell are titles.
  const first = rows.findIndex(({ own }) => own > 1);
  if (first < 0) return rows;
  let last = first;
  for (let lower = rows[last + 1]; lower; lower = rows[++last + 1]) {
    if (!continues(rows[last] as Row, lower, rows[last + 2])) break;
  }
  if (last === first) return rows;
  const header = { ...(rows[last] as Row), cells: namesOf(rows.slice(first, last + 1)) };
  return rows.toSpliced(first, last + 1 - first, header);
}
