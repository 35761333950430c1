// Dependencies point one way: down the list of layers, and never in a circle.
import { readFileSync } from "node:fs";
import { posix } from "node:path";
import { root, sourceFiles } from "../setup/paths.ts";
import { Failure } from "../setup/process.ts";

/**
 * From the bottom up. A file belongs to the longest of these that its path starts with, and may use
 * that layer and those listed before it.
 */
const layers = [
  "core/common/",
  "core/compute/",
  "core/data/",
  "core/graph/",
  "core/ops/",
  "core/layers/",
  "core/network/",
  "core/bases/",
  "core/metrics/",
  "core/tasks/",
  "core/model/",
  "core/explanation/",
  "core/training/",
  "core/",
  "bindings/",
  "datasets/",
  "web/engine/",
  "web/engine/display/",
  "web/engine/readers/",
  "web/engine/exports/",
  "web/engine/worker/",
  "web/engine/client/",
  "web/engine/index.ts",
  "web/elements/shared/",
  "web/elements/",
  "web/site/",
  "web/lessons/",
  "web/cli/",
  "web/studio/state/",
  "web/studio/shared/",
  "web/studio/steps/",
  "web/studio/",
];

const isSource = /\.(ts|js|h|cpp)$/;

/** The text of each source file, by its path from the root. */
type Sources = Map<string, string>;

/** The project's files that one includes or imports, also for types alone or on demand. */
function usedBy(file: string, sources: Sources): string[] {
  const named = (pattern: RegExp) =>
    Array.from(sources.get(file)?.matchAll(pattern) ?? [], (match) => match[1] as string);
  const beside = (name: string) => posix.join(posix.dirname(file), name);
  if (/\.(h|cpp)$/.test(file)) {
    return named(/^#include "(.+)"/gm).map((name) =>
      sources.has(beside(name)) ? beside(name) : `core/${name}`,
    );
  }
  return named(/\b(?:from|import)[\s(]*"(\.[^"]+)"/g)
    .map(beside)
    .filter((path) => isSource.test(path));
}

function layerOf(file: string, order: string[]): string | undefined {
  return order.filter((layer) => file.startsWith(layer)).sort((a, b) => b.length - a.length)[0];
}

function upwardUses(uses: Map<string, string[]>, order: string[]): string[] {
  return [...uses].flatMap(([file, used]) => {
    const own = layerOf(file, order);
    if (!own) return [`${file} is in no layer.`];
    return used.flatMap((other) => {
      const layer = layerOf(other, order);
      if (layer && order.indexOf(layer) <= order.indexOf(own)) return [];
      return [`${file} uses ${other}, which is not in or below ${own}`];
    });
  });
}

function cycles(uses: Map<string, string[]>): string[] {
  const found: string[] = [];
  const seen = new Set<string>();
  function visit(file: string, path: string[]): void {
    if (path.includes(file)) {
      found.push(`A cycle: ${[...path.slice(path.indexOf(file)), file].join(" → ")}`);
    }
    if (seen.has(file)) return;
    seen.add(file);
    for (const other of new Set(uses.get(file))) visit(other, [...path, file]);
  }
  for (const file of uses.keys()) visit(file, []);
  return found;
}

export function dependencyFaults(sources: Sources, order = layers): string[] {
  const uses = new Map([...sources.keys()].map((file) => [file, usedBy(file, sources)]));
  return [...upwardUses(uses, order), ...cycles(uses)];
}

export async function checkDependencies(): Promise<void> {
  const files = sourceFiles(["core", "bindings", "datasets", "web"], isSource);
  const faults = dependencyFaults(
    new Map(files.map((file) => [file, readFileSync(posix.join(root, file), "utf8")])),
  );
  if (faults.length > 0) {
    throw new Failure(
      `${faults.join("\n")}\nThe layers are listed in tools/checks/dependencies.ts.`,
    );
  }
}
