// The loss over a grid, as shades and contour lines. Both follow its logarithm.
import { zeroContour } from "../boundary/contour.ts";
import { mix, type Palette, putPixels } from "../shared/colours.ts";

export interface Terrain {
  size: number;
  least: number;
  most: number;
  /** `[y][x]`, from 0 at the least loss to 1 at the most. */
  heights: Float32Array;
}

const contours = 11;

export function terrainOf(losses: Float32Array): Terrain {
  const finite = losses.filter(Number.isFinite);
  const [least, most] = [Math.min(...finite), Math.max(...finite)];
  // Without a floor, a loss near 0 would take all the contours.
  const floor = (most - least) / 200 || 1;
  const height = (loss: number) => Math.log1p((loss - least) / floor) / Math.log1p(200);
  const heights = losses.map((loss) => (Number.isFinite(loss) ? height(loss) : 1));
  return { size: Math.sqrt(losses.length), least, most, heights };
}

/** The share of the text's colour in the shade of the highest loss. */
export const deepestShade = 0.34;

export function drawTerrain(
  canvas: HTMLCanvasElement,
  { size, heights }: Terrain,
  palette: Palette,
) {
  putPixels(canvas, size, size, (pixel) => {
    const height = heights[(size - 1 - Math.floor(pixel / size)) * size + (pixel % size)] ?? 0;
    return mix(palette.rgb("background"), palette.rgb("text"), deepestShade * height);
  });
}

/** An SVG path in units of the grid, whose points are the centres of the picture's pixels. */
export function contoursOf({ size, heights }: Terrain): string {
  let path = "";
  for (let level = 1; level <= contours; level++) {
    const ends = zeroContour(
      heights.map((height) => height - level / (contours + 1)),
      size,
    );
    for (let at = 0; at < ends.length; at += 2) {
      const [x = 0, y = 0] = [ends[at], ends[at + 1]];
      path += `${at % 4 ? "L" : "M"}${(x + 0.5).toFixed(2)} ${(size - 0.5 - y).toFixed(2)}`;
    }
  }
  return path;
}
