// Attributes that are spelt well, but do nothing where they stand.
import type { LitElement } from "lit";
import type { Panel } from "../shared/panel.ts";
import { isPlanar } from "../shared/source.ts";
import { authorsViews } from "../trainer/layout.ts";
import { hasOwnData, presetOf } from "../trainer/open.ts";
import { type Setup, setupAttributes } from "../trainer/setup.ts";

/** The first rule that applies to an attribute gives the reason. */
type Rule = [attributes: string[], applies: unknown, reason: string];

function idle(tag: Element, rules: Rule[]): string[] {
  const known = (tag.constructor as typeof LitElement).observedAttributes;
  return known
    .filter((name) => tag.hasAttribute(name))
    .flatMap((name) => {
      const rule = rules.find(([attributes, applies]) => applies && attributes.includes(name));
      return rule ? `The ${name} attribute has no effect here: ${rule[2]}.` : [];
    });
}

export function idleOnTrainer(trainer: Element & { views?: string }, setup: Setup): string[] {
  const hasViews = authorsViews(trainer).length > 0;
  const preset = hasOwnData(setup) ? undefined : presetOf(setup);
  const training = [...setupAttributes.filter((name) => name !== "model"), "pace", "controls"];
  const reading = Object.keys(setup.read).map((key) => key.replace(/[A-Z]/g, "-$&").toLowerCase());
  return idle(trainer, [
    [training, setup.model, "a saved model is shown as it is, without data or training"],
    [["views"], hasViews, "the views inside the trainer are shown instead. Keep one or the other"],
    [["controls"], hasViews, "with views inside the trainer, set show on <netling-controls>"],
    [["controls"], trainer.views?.includes("controls") === false, "views leaves out the controls"],
    [["noise", "data-seed"], !preset?.generated, "it is for a preset that generates its rows"],
    [["labels"], !setup.data, "it goes with images in the data attribute"],
    [["test-labels"], !setup.test, "it goes with images in the test attribute"],
    [reading, preset && !setup.test, "it is for reading your own data, and not a preset's"],
  ]);
}

export function idleOnView(view: Panel): string[] {
  const { theme = "light", source, trainer } = view;
  const given = (name: string) => view.getAttribute(name) ?? undefined;
  const authors = trainer?.session.usesReadersFile ? undefined : source;
  return idle(view, [
    [["theme"], theme && theme !== "light" && theme !== "dark", 'it takes "light" or "dark"'],
    [
      ["log"],
      given("show")?.includes("loss") === false,
      "it is for the loss, which show leaves out",
    ],
    [["y"], given("x") === given("y"), "it names the same column as x"],
    [
      ["editable"],
      view.localName === "netling-boundary" && authors && !isPlanar(authors),
      "readers can add points only to data with two inputs",
    ],
    [
      ["editable"],
      view.localName === "netling-function" && authors && authors.signature.columns.length > 1,
      "readers can change the points only of data with one input",
    ],
  ]);
}
