import { css } from "lit";
import { tagIn } from "../shared/define.ts";
import {
  imageShape,
  isPlanar,
  isRun,
  readsDigits,
  readsPictures,
  type Source,
  settingsOf,
} from "../shared/source.ts";

/** The views that suit a run or model, for an author who has chosen none. */
export function defaultViews(source: Source): string[] {
  const { task, columns, inputShape, heads, code } = source.signature;
  if (task === "language") {
    const inside = ["prompt", "embeddings", ...(heads ? ["attention"] : []), "scores"];
    return isRun(source)
      ? ["controls", "samples", "curves", ...inside, "file"]
      : ["samples", ...inside];
  }
  const image = imageShape(inputShape);
  const use = readsDigits(source)
    ? ["pad"]
    : readsPictures(source)
      ? ["photo"]
      : columns.length > 0
        ? ["form"]
        : [];

  if (code) {
    const map = code.size > 1 ? ["code-map"] : [];
    return isRun(source)
      ? ["controls", "curves", "reconstructions", ...map, "scores", ...use]
      : [...map, ...use, "scores"];
  }
  if (!isRun(source)) {
    if (isPlanar(source)) return ["network", "boundary", "form"];
    return [
      ...(use.length > 0 ? use : ["network", ...(source.signature.base ? [] : ["weights"])]),
      "scores",
    ];
  }
  if (isPlanar(source)) {
    const mutates = settingsOf(source).optimizer.type === "mutation";
    return ["controls", "network", "boundary", "curves", ...(mutates ? ["stepper"] : [])];
  }
  if (task === "regression" && columns.length === 1 && columns[0]?.type === "number") {
    // A toy's plot already answers for every input, and a form would fetch a full binary.
    return ["controls", "function", "curves", "scores", ...(source.data.generated ? [] : use)];
  }
  const errors = task === "regression" ? "fit" : task === "multiLabel" ? "roc" : "confusion";
  return ["controls", "curves", "scores", errors, ...(image ? ["predictions"] : []), ...use];
}

/** The children that are or hold views. The others are for readers without JavaScript. */
export function authorsViews(trainer: Element): Element[] {
  return [...trainer.children].filter(tagIn);
}

/** Views share a line when there is room. An author's own rules for a child win over these. */
export const layoutStyles = css`
  .views { display: flex; flex-wrap: wrap; gap: 22px 28px; }
  .views > *, ::slotted(*) { flex: 1 1 100%; min-width: 0; }
  .views > :is(netling-scores, netling-confusion, netling-roc, netling-fit, netling-calibration, netling-dependence, netling-landscape, netling-boundary, netling-prompt, netling-embeddings),
  ::slotted(:is(netling-scores, netling-confusion, netling-roc, netling-fit, netling-calibration, netling-dependence, netling-landscape, netling-boundary, netling-prompt, netling-embeddings)) { flex: 2 1 250px; }
  .views > :is(netling-network, netling-function), ::slotted(:is(netling-network, netling-function)) { flex: 3 1 330px; }
  .views > netling-scores:has(+ netling-fit + netling-form, + netling-file), .views > netling-embeddings + netling-scores { flex-basis: 100%; }
  .views > netling-fit + netling-form { flex: 2 1 250px; }
  .foot { padding-top: 10px; border-top: 1px solid var(--n-border); }
  .foot:not(:first-child) { margin-top: 4px; }
  .foot ul { margin: 4px 0 0; padding-left: 18px; }
  summary { width: fit-content; cursor: pointer; }
  .offer { justify-items: center; gap: 6px; min-height: 170px; }
  .offer strong { color: var(--n-text); font-size: 17px; }
  .offer p { max-width: 46em; }
  .offer button { margin-top: 8px; }
`;
