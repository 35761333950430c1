// Checks of what callers pass. What goes on to the core, such as a recipe, is checked there.
import { type NetlingError, refusal } from "../errors.ts";
import type { MemberOption } from "../types/model.ts";

export function wrongOption(name: string, problem: string, remedy?: string): NetlingError {
  return refusal("bad-argument", problem, remedy, `options.${name}`);
}

export function wrongArgument(given: unknown, expected: string, path?: string): NetlingError {
  const kind = given instanceof Promise ? "a promise (await it first)" : describe(given);
  return refusal("bad-argument", `Expected ${expected}, but got ${kind}.`, undefined, path);
}

function describe(value: unknown): string {
  if (value === null || value === undefined) return String(value);
  return typeof value === "object" ? (value.constructor?.name ?? "Object") : `a ${typeof value}`;
}

/** Refuses options that are no object, and an option that would be passed over in silence. */
export function checkOptions<Options extends object>(
  options: Options,
  known: readonly (keyof Options & string)[],
): Options {
  const names = known.join(", ");
  if (typeof options !== "object" || !options)
    throw wrongArgument(options, `{ ${names} }`, "options");
  for (const [name, value] of Object.entries(options)) {
    if (value === undefined) continue;
    if (!known.includes(name as never)) {
      throw wrongOption(name, `"${name}" is not an option here.`, `Use ${names}.`);
    }
    if (name === "signal" && !value?.addEventListener)
      throw wrongArgument(value, "an AbortSignal", "options.signal");
    if (name.startsWith("on") && typeof value !== "function") {
      throw wrongArgument(value, `${name} to be a function`, `options.${name}`);
    }
    // The core would get null for it, and take that for an option that was left out.
    if (Number.isNaN(value)) throw wrongOption(name, `${name} cannot be NaN.`);
    if (name === "threads" && !(Number.isInteger(value) && value > 0)) {
      throw wrongOption(name, `threads must be a whole number from 1, not ${value}.`);
    }
  }
  return options;
}

/** The member that options name. The core knows whether the model has so many. */
export function memberIn(options: MemberOption = {}): number {
  const { member = 0 } = checkOptions(options, ["member"]);
  if (Number.isInteger(member) && member >= 0 && member < 2 ** 31) return member;
  throw wrongOption(
    "member",
    `member must be a whole number from 0, not ${JSON.stringify(member)}.`,
  );
}
