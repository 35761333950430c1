import type { ColourName } from "./theme.ts";

export type Rgb = readonly [number, number, number];

/** The theme's colour for the class at `index` of the labels. */
export function className(index: number): ColourName {
  return `class-${(index % 10) + 1}` as ColourName;
}

/** The same colour as a CSS value. */
export function classColour(index: number): string {
  return `var(--n-${className(index)})`;
}

const parsed = new Map<string, Rgb>();

/** Authors may write a colour in any CSS syntax, so the browser paints it and we read it back. */
function parse(colour: string): Rgb {
  let rgb = parsed.get(colour);
  if (!rgb) {
    const context = canvasContext(document.createElement("canvas"), { willReadFrequently: true });
    context.fillStyle = colour;
    context.fillRect(0, 0, 1, 1);
    const [red = 0, green = 0, blue = 0] = context.getImageData(0, 0, 1, 1).data;
    rgb = [red, green, blue];
    parsed.set(colour, rgb);
  }
  return rgb;
}

export function canvasContext(
  canvas: HTMLCanvasElement,
  settings?: CanvasRenderingContext2DSettings,
) {
  const context = canvas.getContext("2d", settings);
  if (!context) throw new Error("The browser has no memory left for drawing.");
  return context;
}

export interface Ground {
  theme: "light" | "dark";
  /** The colour behind the element, where it is one colour. */
  colour: string;
}

function isDark(colour: string): boolean {
  const [red, green, blue] = parse(colour);
  return 0.3 * red + 0.59 * green + 0.11 * blue < 128;
}

/** What the page has behind an element. Where that is a picture or nothing, its text tells. */
export function groundOf(element: Element): Ground {
  for (let at: Element | undefined = element; at; ) {
    const { backgroundColor: colour, backgroundImage } = getComputedStyle(at);
    if (backgroundImage !== "none") break;
    const opaque = !/^rgba|\//.test(colour);
    if (opaque) return { theme: isDark(colour) ? "dark" : "light", colour };
    at = at.assignedSlot ?? at.parentElement ?? (at.getRootNode() as ShadowRoot).host;
  }
  const theme = isDark(getComputedStyle(element).color || "#000") ? "light" : "dark";
  return { theme, colour: "var(--n-background)" };
}

/** The colour `share` of the way from one colour to another. */
export function mix(from: Rgb, to: Rgb, share: number): Rgb {
  return [
    from[0] + (to[0] - from[0]) * share,
    from[1] + (to[1] - from[1]) * share,
    from[2] + (to[2] - from[2]) * share,
  ];
}

/** Sizes a canvas and colours each of its pixels, counted row by row from the top. */
export function putPixels(
  canvas: HTMLCanvasElement,
  width: number,
  height: number,
  colourAt: (pixel: number) => Rgb,
): void {
  if (canvas.width !== width) canvas.width = width;
  if (canvas.height !== height) canvas.height = height;
  const image = new ImageData(width, height);
  const bytes = image.data;
  for (let pixel = 0; pixel < width * height; pixel++) {
    const colour = colourAt(pixel);
    bytes[4 * pixel] = colour[0];
    bytes[4 * pixel + 1] = colour[1];
    bytes[4 * pixel + 2] = colour[2];
    bytes[4 * pixel + 3] = 255;
  }
  canvasContext(canvas).putImageData(image, 0, 0);
}

/** The theme as it applies to one element, for drawing on a canvas. */
export class Palette {
  readonly #style: CSSStyleDeclaration;
  /** Reading a computed style in the middle of a render makes the browser work them all out. */
  readonly #known: Partial<Record<ColourName, Rgb>> = {};

  constructor(element: Element) {
    this.#style = getComputedStyle(element);
  }

  rgb(name: ColourName): Rgb {
    this.#known[name] ??= parse(this.#style.getPropertyValue(`--n-${name}`));
    return this.#known[name];
  }

  css(name: ColourName, opacity = 1): string {
    return `rgb(${this.rgb(name).join(" ")} / ${opacity})`;
  }

  /** A scale from the negative colour at −1, through a neutral one, to the positive colour at 1. */
  signed(strength = 1): (value: number) => Rgb {
    const [low, middle, high] = [this.rgb("negative"), this.rgb("surface"), this.rgb("positive")];
    return (value) => mix(middle, value < 0 ? low : high, strength * Math.min(1, Math.abs(value)));
  }

  font(size: number): string {
    return `${size}px ${this.#style.getPropertyValue("--n-font")}`;
  }
}
