// Finds the tags of a page, for check.ts. That is downloaded once a tag could have a mistake.
import { loadViews } from "../views.ts";
import { resemblesTag } from "./resemblance.ts";

const watched = new WeakSet<Element>();
let wanted = false;

/** The two-line embed, whose few attributes the trainer checks itself. */
function isBare(tag: Element): boolean {
  return (
    tag.localName === "netling-trainer" &&
    !tag.childElementCount &&
    !tag.textContent.trim() &&
    [...tag.attributes].every(({ name, value }) =>
      /^(autostart=$|(preset|pace|theme|id|class|style)=)/.test(`${name}=${value}`),
    )
  );
}

function check(tag: Element): void {
  wanted ||= !isBare(tag);
  if (!wanted) return;
  import("./check.ts").then(
    ({ checkTag }) => checkTag(tag),
    () => {}, // The page works without its checks.
  );
}

/** Checks what looks like one of the tags, however it is spelt, now and whenever it changes. */
function watchTags(elements: Iterable<Element>): void {
  for (const tag of elements) {
    if (!resemblesTag(tag) || watched.has(tag)) continue;
    watched.add(tag);
    const again = () => check(tag);
    const everything = { attributes: true, childList: true, characterData: true, subtree: true };
    new MutationObserver(again).observe(tag, everything);
    again();
  }
}

const watchedRoots = new WeakSet<Node>();

/** Loads the views under `root` and has their markup checked, now and whenever some are added. */
export function watchForViews(root: Document | ShadowRoot): void {
  if (watchedRoots.has(root)) return;
  watchedRoots.add(root);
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
