import { patience, sayInPlace } from "./markup/in-place.ts";
import { watchTags } from "./markup/watch.ts";

/** The views that a toy problem does not show. Each is downloaded when a page first uses it. */
const lazyViews: Record<string, () => Promise<unknown>> = {
  stepper: () => import("./stepper/stepper.ts"),
  scores: () => import("./scores/scores.ts"),
  confusion: () => import("./confusion/confusion.ts"),
  roc: () => import("./roc/roc.ts"),
  fit: () => import("./fit/fit.ts"),
  predictions: () => import("./predictions/predictions.ts"),
  form: () => import("./form/form.ts"),
  pad: () => import("./pad/pad.ts"),
  weights: () => import("./weights/weights.ts"),
  features: () => import("./features/features.ts"),
  columns: () => import("./columns/columns.ts"),
  folds: () => import("./folds/folds.ts"),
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

const watched = new WeakSet<Node>();

/** Does so now and whenever elements are added under `root`, and has their markup checked. */
export function watchForViews(root: Document | ShadowRoot): void {
  if (watched.has(root)) return;
  watched.add(root);
  new MutationObserver((records) => {
    const added = records
      .flatMap((record) => [...record.addedNodes])
      .filter((node) => node instanceof Element);
    if (added.length > 0) loadViews(root);
    for (const element of added) watchTags([element, ...element.querySelectorAll("*")]);
  }).observe(root, { childList: true, subtree: true });
  loadViews(root);
  watchTags(root.querySelectorAll("*"));
}
