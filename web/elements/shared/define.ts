/** Like Lit's `customElement`, but harmless on a page that loads the elements twice. */
export function define(tag: string) {
  return (element: CustomElementConstructor) => {
    if (!customElements.get(tag)) customElements.define(tag, element);
  };
}

/** Fires an event that bubbles, also out of shadow roots. */
export function emit(element: Element, type: string, detail?: unknown): void {
  element.dispatchEvent(new CustomEvent(type, { detail, bubbles: true, composed: true }));
}

/** The first of Netling's tags that `element` is or holds. */
export function tagIn(element: Element): Element | undefined {
  return [element, ...element.querySelectorAll("*")].find(({ localName }) =>
    localName.startsWith("netling-"),
  );
}
