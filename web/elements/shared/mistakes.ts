import { detailsOf, messageOf } from "../../engine/errors.ts";
import { type ErrorCode, type ErrorDetails, NetlingError } from "../../engine/index.ts";

export { messageOf };

/** Not a fault: a view has nothing to show now, or for this kind of network. */
export class NothingToShow extends Error {}

/** A mistake in a page's HTML. */
export function mistake(problem: string, remedy?: string): NetlingError {
  const message = remedy ? `${problem} ${remedy}` : problem;
  return new NetlingError("bad-argument", message, { remedy });
}

export function codeOf(error: unknown): ErrorCode {
  return faultOf(error).code;
}

/** What anything that was thrown says, as plain data. */
export function faultOf(error: unknown): ErrorDetails {
  if (error instanceof NetlingError) return detailsOf(error);
  return { code: "engine-failed", message: messageOf(error) };
}

/** Whether work ended because nobody wants it any more. */
export function isCancellation(error: unknown): boolean {
  return ["aborted", "disposed"].includes(codeOf(error));
}

/** Whether trying again may help, as it may after a broken download and will not after a mistake. */
export function mayPass({ code }: ErrorDetails): boolean {
  return ["download-failed", "engine-failed", "out-of-memory", "aborted"].includes(code);
}

/** The value of an attribute that must be one of `known`. */
export function choice<Word extends string>(name: string, value: string, known: readonly Word[]) {
  const word = known.find((candidate) => candidate === value);
  if (word === undefined) {
    throw mistake(`The ${name} attribute has no "${value}".`, `Choose from: ${known.join(", ")}.`);
  }
  return word;
}

/** The words of an attribute that lists some of `known`. */
export function choices<Word extends string>(name: string, value: string, known: readonly Word[]) {
  return (value.match(/[^\s,]+/g) ?? []).map((word) => choice(name, word, known));
}

/** The value of an attribute that must be a number of at least `min`. */
export function numberFrom(name: string, value: string | number, min: number, whole = false) {
  const number = value === "" ? Number.NaN : Number(value);
  if (!Number.isFinite(number) || number < min || (whole && number % 1)) {
    throw mistake(
      `The ${name} attribute must be a ${whole ? "whole " : ""}number from ${min} up, not "${value}".`,
    );
  }
  return number;
}
