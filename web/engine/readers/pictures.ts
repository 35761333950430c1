// Takes pictures to the core, which scales and keeps them.

import type { Core } from "../../../bindings/core.d.ts";
import type { PictureFrame, PictureSize } from "../../../bindings/types/data.ts";
import { plural } from "../display/format.ts";
import type { NamedBytes, Picture, PictureSet } from "../protocol.ts";
import type { Decoded } from "./pictures/decoder.ts";
import { Decoding } from "./pictures/decoding.ts";
import { byName, sortPictures } from "./pictures/folders.ts";
import { lossesOf } from "./pictures/losses.ts";

export { listFolder } from "./pictures/disk.ts";
export { joinParts, partsOf } from "./pictures/parts.ts";

/** How many pictures tell the frame for all. */
const sampled = 16;

/** Where the pictures go. */
export interface Destination {
  core: Core;
  id: number;
  onProgress(share: number): void;
  signal?: AbortSignal;
  /** The model that is to read them. Without a frame it reads no images. */
  model?: { frame?: PictureFrame; keepsOrder: boolean };
}

async function sampleSizes(decoding: Decoding, pictures: Picture[]): Promise<PictureSize[]> {
  const stride = Math.ceil(pictures.length / sampled);
  const sample = pictures.filter((_, index) => index % stride === 0);
  const sizes: PictureSize[] = [];
  await decoding.each(sample, ({ width, height }) => sizes.push({ width, height }));
  return sizes;
}

/** Says what became of pictures of these sizes. */
function scalingNote(sizes: PictureSize[], { shape: [height = 0, width = 0], fit }: PictureFrame) {
  const scaled = sizes.filter((size) => size.width !== width || size.height !== height);
  if (scaled.length === 0) return [];
  const reshaped = scaled.some((size) => size.width * height !== size.height * width);
  const how = { crop: " Each one's middle is used.", pad: " White fills the rest.", stretch: "" };
  return [
    `Scaled ${plural(scaled.length, "picture")} to ${width} × ${height} pixels.${reshaped ? how[fit] : ""}`,
  ];
}

/**
 * Makes the core hold the pictures that can be read, and gives them with their frame. `alongside`
 * counts others that are to have that frame too.
 */
export async function holdPictures(
  { core, id, model, onProgress, signal }: Destination,
  { pictures, frame: given = model?.frame }: PictureSet,
  { fit = "crop", alongside = 0 }: { fit?: string; alongside?: number } = {},
): Promise<PictureSet> {
  if (model && !given) throw new Error("this model reads no images.");
  const decoding = new Decoding(core.checkPictureSize, signal);
  const frame =
    given ??
    core.chooseFrame(await sampleSizes(decoding, pictures), pictures.length + alongside, fit);
  core.beginPictures(id, frame, pictures.length, !given);

  const sizes: PictureSize[] = [];
  const add = (picture: Decoded, place: number) => {
    sizes.push({ width: picture.width, height: picture.height });
    core.addPicture(id, place, picture);
  };
  const outcomes = await decoding.each(pictures, add, { frame, onProgress });
  const read = pictures.filter((_, place) => !outcomes[place]);
  const lost = outcomes.filter((loss) => loss !== undefined);
  const { causes, leavesTooFew } = await lossesOf(read, lost);
  // Leaving one out would shift the predictions of those after it.
  if (leavesTooFew || (model && lost.length > 0)) {
    const code = lost.every(({ refusal }) => refusal) ? "over-limit" : "bad-data";
    throw Object.assign(new Error(causes.join(" ")), { code });
  }

  core.holdPictures(id, {
    labels: read.some(({ label }) => label) ? read.map(({ label = "" }) => label) : [],
    files: read.some(({ name }) => name) ? read.map(({ name }) => name) : [],
  });
  // That a model scales what it is given is no news.
  if (!model) core.addNotes(id, scalingNote(sizes, frame));
  if (lost.length > 0) {
    core.addNotes(id, [`Left out what could not be decoded: ${causes.join(" ")}`]);
  }
  const shape = given?.shape ?? core.describeData(id).shape ?? [];
  return { kind: "pictures", pictures: read, frame: { ...frame, shape } };
}

/**
 * Reads the pictures of a folder or an archive, whose folders give their classes. Those for a model
 * are only put in order, since it reads them in parts.
 */
export async function readPictures(
  destination: Destination,
  files: NamedBytes[],
  { fit, isPacked }: { fit?: string; isPacked: boolean },
): Promise<{ source: PictureSet; test?: PictureSet }> {
  const { core, id, model } = destination;
  const all = files.map(({ name, bytes, path }) => ({ name, content: path ?? bytes }));
  if (model) {
    const pictures = model.keepsOrder && !isPacked ? all : byName(all);
    return { source: { kind: "pictures", pictures } };
  }
  const { pictures, test, notes } = sortPictures(all);
  const options = { fit, alongside: test.length };
  const source = await holdPictures(destination, { kind: "pictures", pictures }, options);
  core.addNotes(id, notes);
  return { source, test: test.length > 0 ? { ...source, pictures: test } : undefined };
}
