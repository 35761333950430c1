// Mistakes that a page can run with. Each is said beside its tag, which goes on working.

import type { LitElement } from "lit";
import { type Panel, panels } from "../shared/panel.ts";
import type { Session } from "../trainer/session.ts";
import { viewNames } from "../views.ts";
import { attributeMistakes } from "./attributes.ts";
import { bareText, scriptsOutsideTrainer, unclosed, unusedScripts } from "./children.ts";
import { idleOnTrainer, idleOnView } from "./effects.ts";
import { sayInPlace } from "./in-place.ts";
import { resemblesTag } from "./resemblance.ts";
import { nearest } from "./spelling.ts";

/** As much of a trainer as is checked. */
type Trainer = LitElement & { session: Session; views?: string; remarks: string };

const tagNames = ["trainer", ...viewNames].map((name) => `netling-${name}`);

/** For an element that is meant as one of the tags and is none, nor one that the page defines. */
function misspelling(element: Element): string | undefined {
  const name = element.localName;
  if (!resemblesTag(element) || tagNames.includes(name) || customElements.get(name)) return;
  const ours = name.startsWith("netling-");
  const meant = nearest(name, tagNames, ours ? "netling-".length : 0);
  if (!meant && !ours) return;
  const advice = meant ? `Did you mean <${meant}>?` : `Choose from: ${tagNames.join(", ")}.`;
  return `<${name}> is not a view or a trainer. ${advice}`;
}

function trainerMistakes(trainer: Trainer): string[] {
  const { setup } = trainer.session;
  return [
    ...[...trainer.querySelectorAll("*")].flatMap((child) => misspelling(child) ?? []),
    ...unclosed(trainer, trainer.querySelector("netling-trainer")),
    ...bareText(trainer),
    ...(setup ? [...idleOnTrainer(trainer, setup), ...unusedScripts(trainer, setup)] : []),
  ];
}

function viewMistakes(view: Panel): string[] {
  return [...unclosed(view, view.swallowed), ...idleOnView(view), ...scriptsOutsideTrainer(view)];
}

/** Misspelt tags, which may yet turn out to be elements that the page defines. */
const followed = new WeakSet<Element>();

function checkUnknown(element: Element): void {
  const trainer = element.closest("netling-trainer");
  const message = misspelling(element);
  // A trainer may hide its child, so it does the telling.
  if (!trainer) sayInPlace(element, message);
  if (!message || followed.has(element)) return;
  followed.add(element);
  customElements.whenDefined(element.localName).then(
    () => checkTag(trainer ?? element),
    () => {}, // No element can have that name.
  );
}

export async function checkTag(element: Element): Promise<void> {
  if (!tagNames.includes(element.localName)) return checkUnknown(element);
  await customElements.whenDefined(element.localName);
  const tag = element as Trainer | Panel;
  await tag.updateComplete;
  const own = "session" in tag ? trainerMistakes(tag) : viewMistakes(tag);
  tag.remarks = [...new Set([...attributeMistakes(tag), ...own])].join("\n");
}

// What a view's attributes can do depends on its data.
document.addEventListener("netling-ready", ({ target }) => {
  for (const view of panels)
    if (view.trainer === target && view.getRootNode() === document) void checkTag(view);
});
