// What the page does about an error follows from its code and its path, and never from its words.
import { mayPass } from "../../elements/shared/mistakes.ts";
import type { ErrorDetails } from "../../engine/index.ts";
import { type Path, placeOf } from "./recipe.ts";
import { columnKeys } from "./vocabulary.ts";

/** The keys of an error's path. The name of a column or a class is one key, even with dots in it. */
export function keysOf(path: string): Path {
  const [first = "", ...rest] = path.split(".");
  if (rest.length > 0 && (first === "columns" || first === "classWeights")) {
    const last = rest.at(-1)?.replace(/\[\d+\]$/, "") ?? "";
    const isSetting = rest.length > 1 && first === "columns" && columnKeys.has(last);
    return isSetting ? [first, rest.slice(0, -1).join("."), last] : [first, rest.join(".")];
  }
  return Array.from(path.matchAll(/\[(\d+)\]|[^.[]+/g), ([key, index]) =>
    index ? Number(index) : key,
  );
}

/** What is wrong with the setting at a fault's path. Nothing, if that setting would only help. */
export function complaintOf({ message, path }: Pick<ErrorDetails, "message" | "path">) {
  return path && message.startsWith(`${path}: `) ? message.slice(path.length + 2) : undefined;
}

/** Whether the setting at `path`, or one inside it, is at fault. */
export function isFaultWithin(fault: ErrorDetails | undefined, path: Path): boolean {
  if (!fault?.path || complaintOf(fault) === undefined) return false;
  return placeOf(keysOf(fault.path).slice(0, path.length)) === placeOf(path);
}

/** Whether reading the file another way may help. */
export function isAboutReading(fault?: ErrorDetails): boolean {
  return fault?.code === "ambiguous-data" || Boolean(fault?.path?.startsWith("options."));
}

/** Whether the same recipe may work at a second try. */
export function canRetry(fault?: ErrorDetails): boolean {
  return fault !== undefined && mayPass(fault);
}
