// The check that dependencies point one way, on made-up sources.
import { expect, test } from "vitest";
import { dependencyFaults } from "../../tools/checks/dependencies.ts";

const order = ["core/low/", "core/high/", "web/low/", "web/"];
const faults = (sources: Record<string, string>) =>
  dependencyFaults(new Map(Object.entries(sources)), order);

test("uses of the same layer or a lower one pass", () => {
  expect(
    faults({
      "core/low/a.h": "#include <vector>",
      "core/high/b.cpp": '#include "low/a.h"\n#include "high/b.h"',
      "core/high/b.h": "",
      "web/low/a.ts": 'import { html } from "lit";',
      "web/b.ts": 'import { a } from "./low/a.ts";',
    }),
  ).toEqual([]);
});

test.each([
  ["core/low/a.cpp", '#include "high/b.h"'],
  ["web/low/a.ts", 'import { b } from "../b.ts";'],
  ["web/low/a.ts", 'import type {\n  B,\n} from "../b.ts";'],
  ["web/low/a.ts", 'export * from "../b.ts";'],
  ["web/low/a.ts", 'import "../b.ts";'],
  ["web/low/a.ts", 'const later = () => import("../b.ts");'],
  ["web/low/a.ts", 'import { unlisted } from "../../tools/b.ts";'],
])("%s may not say %j", (file, text) => {
  expect(faults({ [file]: text })).toEqual([expect.stringMatching(/a\.\w+ uses .*b\.\w+, which/)]);
});

test("a cycle within a layer is spelt out", () => {
  expect(
    faults({
      "web/a.ts": 'import "./b.ts";',
      "web/b.ts": 'import "./c.ts";',
      "web/c.ts": 'import type { B } from "./b.ts";',
    }),
  ).toEqual(["A cycle: web/b.ts → web/c.ts → web/b.ts"]);
});

test("a new folder must be given a place", () => {
  expect(faults({ "core/new/a.h": "" })).toEqual(["core/new/a.h is in no layer."]);
});
