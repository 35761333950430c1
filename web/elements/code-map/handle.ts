import { css, html } from "lit";
import { arrowStep } from "../shared/keys.ts";

/** A place on the map, from 0 to 1 each way. */
export interface Place {
  across: number;
  up: number;
}

const keyStep = 1 / 25;

/** The layer over the map in which a pointer drags the handle, and the arrow keys move it. */
export function handle(at: Place, move: (to: Place) => void) {
  const within = (share: number) => Math.min(1, Math.max(0, share));
  const moveTo = (across: number, up: number) => move({ across: within(across), up: within(up) });
  const dragged = ({ type, currentTarget, pointerId, clientX, clientY }: PointerEvent) => {
    const layer = currentTarget as HTMLElement;
    if (type === "pointerdown") layer.setPointerCapture(pointerId);
    else if (!layer.hasPointerCapture(pointerId)) return;
    const box = layer.getBoundingClientRect();
    moveTo((clientX - box.left) / box.width, (box.bottom - clientY) / box.height);
  };
  const pressed = (event: KeyboardEvent) => {
    const step = arrowStep(event);
    if (!step) return;
    event.preventDefault();
    moveTo(at.across + step.x * keyStep, at.up - step.y * keyStep);
  };
  return html`<div class="handle" role="application" tabindex="0" aria-label="Arrow keys move through the code"
    @pointerdown=${dragged} @pointermove=${dragged} @keydown=${pressed}><i .style=${`left:${at.across * 100}%;bottom:${at.up * 100}%`}></i></div>`;
}

export const handleStyles = css`
  .handle { cursor: crosshair; touch-action: none; }
  .handle i { position: absolute; width: 22px; height: 22px; border: 3px solid var(--n-text); border-radius: 50%; box-shadow: 0 0 0 2px var(--n-background), inset 0 0 0 2px var(--n-background); translate: -50% 50%; }
`;
