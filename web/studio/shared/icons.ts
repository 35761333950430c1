import { html } from "lit";
import { icon as sharedIcon } from "../../elements/shared/icons.ts";

/** Outlines on a grid of 16, beyond those that the elements have. */
const paths = {
  alert: "M8 2 1.5 13.5h13zM8 6.5v3M8 11.6v.1",
  check: "m3 8.5 3.2 3.2L13 4.8",
  copy: "M5.5 5.5h8v8h-8zM10.5 3V2.5h-8v8H3",
  down: "m4 6 4 4 4-4",
  images: "M2 2.5h12v11H2zM2 11l3.5-3.5 3 3 2-2L14 12M10.5 5.5v.1",
  lesson:
    "M8 4.2C6.8 3.2 4.8 2.8 2 3v9.5c2.8-.2 4.8.2 6 1.2 1.2-1 3.2-1.4 6-1.2V3c-2.8-.2-4.8.2-6 1.2v9.5",
  link: "M6.5 9.5l3-3M7 4.5l1-1a3.1 3.1 0 0 1 4.5 4.5l-1 1M9 11.5l-1 1A3.1 3.1 0 0 1 3.5 8l1-1",
  lock: "M3.5 7h9v6.5h-9zM5.5 7V5a2.5 2.5 0 0 1 5 0v2",
  network:
    "M4 4l8 4-8 4M4 2.5a1.5 1.5 0 1 0 .01 0M4 10.5a1.5 1.5 0 1 0 .01 0M12 6.5a1.5 1.5 0 1 0 .01 0",
  table: "M2 3h12v10H2zM2 6.5h12M6 3v10",
  text: "M2.5 3.5h11M2.5 6.5h11M2.5 9.5h11M2.5 12.5h6",
  undo: "M5.5 3 2.5 6l3 3M2.5 6H10a3.5 3.5 0 0 1 0 7H6.5",
  up: "m4 10 4-4 4 4",
  upload: "M8 10.5v-8M4.8 5.5 8 2.3l3.2 3.2M2.5 10.5v3h11v-3",
};

export type IconName = keyof typeof paths | Parameters<typeof sharedIcon>[0];

function isOwn(name: IconName): name is keyof typeof paths {
  return name in paths;
}

export function icon(name: IconName) {
  if (!isOwn(name)) return sharedIcon(name);
  return html`<svg class="icon" viewBox="0 0 16 16" aria-hidden="true"><path d=${paths[name]} /></svg>`;
}
