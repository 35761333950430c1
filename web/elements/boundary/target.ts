import { css, html } from "lit";
import { arrowStep } from "../shared/keys.ts";

/** A place on the plot, from 0 to 1 each way. */
export interface Place {
  across: number;
  up: number;
}

const keyStep = 1 / 25;

/** The layer over the plot that adds a point at a click, or where the arrow keys have put `pen`. */
export function target(
  pen: Place,
  move: (to: Place) => void,
  add: (at: Place) => void,
  effect = "adds a point",
) {
  const clicked = ({ currentTarget, clientX, clientY }: MouseEvent) => {
    const box = (currentTarget as Element).getBoundingClientRect();
    add({ across: (clientX - box.left) / box.width, up: (box.bottom - clientY) / box.height });
  };
  const pressed = (event: KeyboardEvent) => {
    const step = arrowStep(event);
    const within = (share: number) => Math.min(1, Math.max(0, share));
    if (step)
      move({
        across: within(pen.across + step.x * keyStep),
        up: within(pen.up - step.y * keyStep),
      });
    else if (event.key === "Enter" || event.key === " ") add(pen);
    else return;
    event.preventDefault();
  };
  return html`<div class="target" role="application" tabindex="0" aria-label="Arrow keys move, and Enter ${effect}"
    @click=${clicked} @keydown=${pressed}><i .style=${`left:${pen.across * 100}%;bottom:${pen.up * 100}%`}></i></div>`;
}

export const targetStyles = css`
  .target { cursor: crosshair; }
  .target i { position: absolute; display: none; width: 14px; height: 14px; border: 2px solid var(--n-text); border-radius: 50%; translate: -50% 50%; }
  .target:focus-visible i { display: block; }
`;
