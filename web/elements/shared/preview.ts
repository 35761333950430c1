import { html, nothing } from "lit";
import { onElement } from "./on-element.ts";

/** One at a time, since a photo takes tens of megabytes until it has been made small. */
let drawing: Promise<unknown> = Promise.resolve();
const wanted = new WeakMap<HTMLCanvasElement, Blob>();

async function draw(canvas: HTMLCanvasElement, file: Blob, resizeWidth: number): Promise<void> {
  if (wanted.get(canvas) !== file || !canvas.isConnected) return;
  const bitmap = await createImageBitmap(file, { resizeWidth, resizeQuality: "high" });
  if (wanted.get(canvas) === file) {
    Object.assign(canvas, { width: bitmap.width, height: bitmap.height });
    canvas.getContext("2d")?.drawImage(bitmap, 0, 0);
    canvas.style.background = "white"; // as a model sees what is transparent
  }
  bitmap.close();
}

/** A picture's file, `width` pixels wide. Without a label it is decoration. */
export function preview(file: Blob, width: number, label?: string) {
  const show = (canvas: HTMLCanvasElement) => {
    wanted.set(canvas, file);
    Object.assign(canvas, { width: 1, height: 1 }).style.background = "";
    // One that cannot be decoded stays blank. Whoever reads it says why.
    drawing = drawing.then(() => draw(canvas, file, width)).catch(() => {});
  };
  return html`<canvas role=${label ? "img" : nothing} aria-label=${label ?? nothing} ${onElement(show, [file])}></canvas>`;
}
