import { patience, sayInPlace } from "./markup/in-place.ts";

/** The views that a toy problem does not show. Each is downloaded when a page first uses it. */
const lazyViews: Record<string, () => Promise<unknown>> = {
  stepper: () => import("./stepper/stepper.ts"),
  scores: () => import("./scores/scores.ts"),
  confusion: () => import("./confusion/confusion.ts"),
  roc: () => import("./roc/roc.ts"),
  fit: () => import("./fit/fit.ts"),
  calibration: () => import("./calibration/calibration.ts"),
  dependence: () => import("./dependence/dependence.ts"),
  predictions: () => import("./predictions/predictions.ts"),
  form: () => import("./form/form.ts"),
  pad: () => import("./pad/pad.ts"),
  photo: () => import("./photo/photo.ts"),
  weights: () => import("./weights/weights.ts"),
  features: () => import("./features/features.ts"),
  convolution: () => import("./convolution/convolution.ts"),
  columns: () => import("./columns/columns.ts"),
  folds: () => import("./folds/folds.ts"),
  samples: () => import("./samples/samples.ts"),
  prompt: () => import("./prompt/prompt.ts"),
  attention: () => import("./attention/attention.ts"),
  embeddings: () => import("./embeddings/embeddings.ts"),
  pairs: () => import("./pairs/pairs.ts"),
  function: () => import("./function/function.ts"),
  slider: () => import("./slider/slider.ts"),
  settings: () => import("./settings/settings.ts"),
  layers: () => import("./layers/layers.ts"),
  landscape: () => import("./landscape/landscape.ts"),
  reconstructions: () => import("./reconstructions/reconstructions.ts"),
  "code-map": () => import("./code-map/code-map.ts"),
  file: () => import("./file/file.ts"),
};

/** Every view's tag, without `netling-`. */
export const viewNames = ["controls", "curves", "network", "boundary", ...Object.keys(lazyViews)];

const undefinedViews = Object.keys(lazyViews)
  .map((name) => `netling-${name}:not(:defined)`)
  .join();

const requested = new WeakSet<Element>();

/** Defines the views that are under `root`, and says so in their place when that fails. */
export function loadViews(root: ParentNode): void {
  for (const view of root.querySelectorAll(undefinedViews)) {
    if (requested.has(view)) continue;
    requested.add(view);
    const waiting = "Still waiting for this view. Its server may not be answering.";
    const timer = setTimeout(sayInPlace, patience, view, waiting);
    lazyViews[view.localName.slice("netling-".length)]?.()
      .then(
        () => sayInPlace(view),
        () => sayInPlace(view, "This view could not be downloaded. Reload the page to try again."),
      )
      .finally(() => clearTimeout(timer));
  }
}
