// Turns a run of nodes into the body of a Python function, as a person would write it: a line for
// each layer, and as few variables as will do.

export interface Assignment {
  /** The node's place. */
  value: number;
  /** Python in which `mention()` stands for each earlier value. */
  expression: string;
  /** Those of one group may share a line. */
  group?: string;
}

export const mention = (value: number) => `‹${value}›`;
const mentions = /‹(\d+)›/g;
const mentioned = (expression: string) =>
  [...expression.matchAll(mentions)].map(([, n]) => Number(n));

/** Whether it can stand within another expression as it is: outside brackets it has no operator. */
function isOperand(expression: string): boolean {
  const outer = expression.replace(/\([^()]*\)/g, "");
  return outer === expression ? !outer.includes(" ") : isOperand(outer);
}

/** Writes each value that only one other of its group needs into that one's expression. */
function withoutSingleUses(assignments: Assignment[]): Assignment[] {
  const all = assignments.map((each) => ({ ...each }));
  const readers = new Map<number, Assignment[]>();
  for (const reader of all) {
    for (const value of mentioned(reader.expression)) {
      readers.set(value, [...(readers.get(value) ?? []), reader]);
    }
  }
  return all.filter(({ value, expression, group }) => {
    const [reader, ...others] = readers.get(value) ?? [];
    const joins = reader && others.length === 0 && reader.group === group && isOperand(expression);
    if (joins) reader.expression = reader.expression.replace(mention(value), () => expression);
    return !joins;
  });
}

/** The name of a function's variable: x, y, z, x4 and so on. */
export const variable = (index: number) => "xyz"[index] ?? `x${index + 1}`;

/**
 * The lines that work out the last of `assignments` and return it. The function starts with the
 * values `given` in its first variables.
 */
export function statements(given: number[], assignments: Assignment[]): string[] {
  const lines = withoutSingleUses(assignments);
  const lastRead = new Map(
    lines.flatMap(({ expression }, line) => mentioned(expression).map((value) => [value, line])),
  );
  const held = [...given]; // by each variable
  const written = lines.map(({ value, expression }, line) => {
    const source = expression.replace(mentions, (_, read) => variable(held.indexOf(Number(read))));
    const free = held.findIndex((each) => (lastRead.get(each) ?? -1) <= line);
    held[free < 0 ? held.length : free] = value;
    return `${variable(held.indexOf(value))} = ${source}`;
  });
  const result = lines.at(-1)?.value;
  return [...written, `return ${variable(result === undefined ? 0 : held.indexOf(result))}`];
}
