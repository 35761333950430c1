// This file imports nothing statically, so that it can still speak when the other files do not come.

const notices = new Map<Element, HTMLElement>();
let trouble = "";

/** Puts `trouble` in the place of each tag that is not inside a trainer. */
function report(): void {
  for (const tag of document.querySelectorAll(":not(:defined)")) {
    if (
      !tag.localName.startsWith("netling-") ||
      notices.has(tag) ||
      tag.parentElement?.closest("netling-trainer")
    )
      continue;
    const notice = document.createElement("p");
    notice.setAttribute("role", "alert");
    notice.textContent = trouble;
    notices.set(tag, notice);
    tag.prepend(notice);
  }
}

// Lit needs a DOM as soon as it is imported, and a server that renders the page has none.
if (globalThis.customElements) {
  const additions = new MutationObserver(report);
  const say = (text = "") => {
    clearTimeout(patience);
    additions.disconnect();
    for (const notice of notices.values()) notice.remove();
    notices.clear();
    trouble = text;
    if (!text) return;
    report();
    additions.observe(document, { childList: true, subtree: true });
  };
  const patience = setTimeout(
    say,
    10_000,
    "Still waiting for Netling's files. Their server may not be answering.",
  );
  import("./register.ts").then(
    () => say(),
    (error) => {
      say(
        `Netling could not be loaded. Reload the page to try again, or check that its folder was published whole. (${error})`,
      );
    },
  );
}

export {};
