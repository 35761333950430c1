// The harness that the defaults for data are tuned on.
import { join } from "node:path";
import type * as Netling from "netling";
import { distDir } from "../../tools/setup/paths.ts";
import { isJudgedRight, kindsOfTable } from "../support/kinds-of-table.ts";
import { printTable } from "./table.ts";

export const built = (): Promise<typeof Netling> => import(join(distDir, "netling.js"));

/** Makes `count` tables of each kind, and prints how many of them the defaults judge right. */
export async function benchDefaults(count: number, match: string): Promise<void> {
  const netling = await built();
  const lines: string[][] = [];
  for (const kind of kindsOfTable.filter(({ name }) => name.includes(match))) {
    const wrong: number[] = [];
    for (let seed = 1; seed <= count; seed++) {
      if (!(await isJudgedRight(netling, kind, seed))) wrong.push(seed);
    }
    lines.push([kind.name, `${count - wrong.length} of ${count}`, wrong.join(" ")]);
  }
  printTable("Made-up tables", ["Kind", "Right", "Seeds judged wrongly"], lines);
}
