/** How long a download may be silent before the reader is told, in milliseconds. */
export const patience = 10_000;

const notices = new WeakMap<Element, HTMLElement>();

/** Shows a message in an element that is not defined, and so has no frame. An empty one removes it. */
export function sayInPlace(element: Element, message = ""): void {
  const shown = notices.get(element);
  if ((shown?.textContent ?? "") === message) return;
  shown?.remove();
  const notice = document.createElement("p");
  notice.setAttribute("role", "alert");
  notice.style.cssText = "padding:10px 12px;border-left:3px solid #d8453b;background:#d8453b1a";
  notice.textContent = message;
  notices.set(element, notice);
  if (message) element.prepend(notice);
}
