// The bases' real weights, served on loopback as the hub serves them, and pictures to train on.
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import type { ServerResponse } from "node:http";
import { join } from "node:path";
import sharp from "sharp";
import { baseNames, weightsIn } from "../../tools/setup/hub.ts";
import { type Site, serve } from "./server.ts";

export type BaseAlias = keyof typeof baseNames;

/** `npm test` sets it, or says why it could not. */
const folder = process.env.NETLING_HUB;
export const hasWeights = Boolean(folder);

export const weightsPath = (base: BaseAlias) => weightsIn(folder ?? "", baseNames[base]);
export const hubPath = (base: BaseAlias) => `${baseNames[base]}/resolve/main/model.safetensors`;

/** With `broken`, it breaks off halfway, or changes one byte. */
export function sending(base: BaseAlias, broken?: "cut" | "changed") {
  return (response: ServerResponse) => {
    const bytes = readFileSync(weightsPath(base));
    if (broken === "changed") bytes.writeUInt8(bytes.readUInt8(1e7) ^ 1, 1e7);
    response.writeHead(200, { "Content-Length": bytes.length });
    if (broken === "cut") response.write(bytes.subarray(0, 1e7), () => response.destroy());
    else response.end(bytes);
  };
}

/** Answers each request with the next of these, and with the last from then on. */
export function inTurn(...routes: ((response: ServerResponse) => void)[]) {
  return (response: ServerResponse) => (routes.length > 1 ? routes.shift() : routes[0])?.(response);
}

export function serveHub(): Promise<Site> {
  return serve({
    headers: { "Access-Control-Allow-Origin": "*" },
    routes: { [hubPath("small")]: sending("small"), [hubPath("large")]: sending("large") },
  });
}

const reference = process.env.NETLING_REFERENCE_DATA;
/** Real photos, which may not be shipped. */
export const antsAndBees = [reference && join(reference, "../photos/ants-bees.zip")].find(
  (path) => path && existsSync(path),
);

const drawings = {
  ring: (size: number) => `<circle r="${size}" fill="none" stroke-width="${size / 4}"/>`,
  cross: (size: number) =>
    `<path d="M${-size} 0H${size}M0 ${-size}V${size}" stroke-width="${size / 4}"/>`,
};

/**
 * Writes `count` rings and as many crosses, each class in its folder, and gives the files. Their
 * colours, places and sizes vary too much for a network to learn so few from scratch.
 */
export async function writeShapes(root: string, count: number, first = 0): Promise<string[]> {
  const files: string[] = [];
  for (const [kind, [name, draw]] of Object.entries(drawings).entries()) {
    mkdirSync(join(root, name), { recursive: true });
    for (let index = first; index < first + count; index++) {
      const vary = (salt: number, range: number) =>
        Math.round((Math.abs(Math.sin((2 * index + kind + 1) * salt) * 1000) % 1) * range);
      const place = `translate(${70 + vary(1.7, 60)} ${50 + vary(2.3, 50)}) rotate(${vary(3.1, 90)})`;
      const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="200" height="150">
        <rect width="200" height="150" fill="hsl(${vary(4.3, 360)}, 50%, ${65 + vary(5.9, 25)}%)"/>
        <g transform="${place}" stroke="hsl(${vary(6.7, 360)}, 70%, 25%)">${draw(22 + vary(7.3, 20))}</g></svg>`;
      const file = join(root, name, `${index}.png`);
      await sharp(Buffer.from(svg)).png().toFile(file);
      files.push(file);
    }
  }
  return files;
}
