// What the studio derives from its run, and how that run stands to the kept ones.
import { digest, settingsKey } from "../../elements/shared/basis.ts";
import { type Kind, type Results, resultsOn } from "../../elements/shared/derived.ts";
import type { Data, Importance, Report, Run } from "../../engine/index.ts";
import { hasRows, type KeptRun, type Project, rowsOf } from "./project.ts";
import { same, without } from "./recipe.ts";

export const importanceKind: Kind<Importance[]> = {
  name: "importance",
  dependsOn: ["split", "recipe", "weights"],
  compute: (run, { signal, advance }) => run.importance({ signal, onProgress: advance }),
};

const reportKind: Kind<Report> = {
  name: "report",
  dependsOn: ["split", "recipe", "threshold", "weights"],
  compute: (run) => run.report(),
};

/** The report of a run that is at rest, once it has been worked out. */
export function reportOf(run: Run | undefined): Report | undefined {
  if (!run?.progress.step || run.progress.state === "running") return undefined;
  return resultsOn(run.data).need(reportKind, run).value;
}

/** The results on a project's data, which go on from those stored with it and are stored again. */
export function openResults(project: Project, data: Data, save: () => unknown): Results {
  const results = resultsOn(data);
  // Its keys in storage are left out, as a project that is opened from a file gets new ones.
  const source = without(project.source, ["files", "family"]);
  results.load(digest([source, data.rows, data.columns]), project.results);
  results.addEventListener("store", () => {
    project.results = results.lasting;
    save();
  });
  return results;
}

/** The kept run that has the weights which `report` is of. It may have another threshold. */
export function keptAs(report: Report, runs: KeptRun[], project: Project): KeptRun | undefined {
  const rows = rowsOf(project);
  const losses = ({ epochs, train, validation }: Report) => [epochs, train.loss, validation?.loss];
  const alike = runs.filter(
    (kept) => same(losses(kept.report), losses(report)) && hasRows(kept, rows),
  );
  // Settings that make no difference to the weights tell such runs apart.
  const settings = settingsKey(report.recipe);
  return (
    alike.findLast((kept) => same(kept.report.recipe, report.recipe)) ??
    alike.findLast((kept) => settingsKey(kept.report.recipe) === settings) ??
    alike.at(-1)
  );
}
