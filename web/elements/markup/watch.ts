// Finds the tags of a page, for check.ts. That is downloaded once a tag could have a mistake.

const watched = new WeakSet<Element>();
let wanted = false;

/** Whether an element's name is near enough to "netling" to be worth a closer look. */
export function resemblesTag({ localName }: Element): boolean {
  return /^ne[tl]|ling/.test(localName);
}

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
export function watchTags(elements: Iterable<Element>): void {
  for (const tag of elements) {
    if (!resemblesTag(tag) || watched.has(tag)) continue;
    watched.add(tag);
    const again = () => check(tag);
    const everything = { attributes: true, childList: true, characterData: true, subtree: true };
    new MutationObserver(again).observe(tag, everything);
    again();
  }
}
