// Pictures under Node: the API and the command. tests/browser/pictures.test.ts has the browsers.
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { zipSync } from "fflate";
import { engineInfo, loadData, loadModel, type Model, train } from "netling";
import sharp from "sharp";
import { beforeAll, expect, test } from "vitest";
import { joinParts, partsOf } from "../../web/engine/readers/pictures/parts.ts";
import { Quota } from "../../web/engine/readers/pictures/quota.ts";
import { netlingIn, temporaryFolder } from "../support/command.ts";
import { discs, heic, jpegStating, scene, writeFiles } from "../support/pictures.ts";

const folder = temporaryFolder();
const netling = netlingIn(folder);
const photos = await discs(16);
const others = await discs(2, 100);
const recipe = { epochs: 12, pictureSize: 16 };
const asFiles = (files: Record<string, Uint8Array>) =>
  Object.entries(files).map(([name, bytes]) => new File([bytes as BlobPart], name));

async function pixelsOf(file: Uint8Array, fit?: "pad") {
  const data = await loadData(new Blob([file as BlobPart]), { fit });
  return data.pictures([0]);
}

function meanGap(one: Uint8Array, other: Uint8Array): number {
  expect(one.length).toBe(other.length);
  return one.reduce((sum, byte, at) => sum + Math.abs(byte - (other[at] ?? 0)), 0) / one.length;
}

let model: Model;
beforeAll(async () => {
  writeFiles(join(folder, "discs"), { ...photos, ".DS_Store": "?", "red/.hidden/1.jpg": "?" });
  symlinkSync(join(folder, "discs"), join(folder, "discs/red/loop"));
  writeFiles(join(folder, "new"), others);
  model = await train(join(folder, "discs"), recipe);
});

test("a folder and its zip are the same data, kept at the size of a base", async () => {
  const [listed, packed] = [await loadData(join(folder, "discs")), await loadData(zipSync(photos))];
  expect(listed).toMatchObject({ name: "discs", rows: 32, shape: [224, 224, 3] });
  expect(await listed.pictures([0, 31])).toEqual(await packed.pictures([0, 31]));
  expect(model.signature).toMatchObject({
    inputShape: [16, 16, 3],
    picture: { shape: [224, 224, 3], fit: "crop" },
  });
});

test("proportions are kept", async () => {
  const wide = await scene({ seed: 1, width: 600, height: 300 }).png().toBuffer();
  for (const [fit, diameter] of [
    [undefined, 0.4 * 224],
    ["pad", 0.2 * 224],
  ] as const) {
    const { pixels } = await pixelsOf(wide, fit);
    const isRed = (y: number, x: number) =>
      (pixels[3 * (224 * y + x)] ?? 0) - (pixels[3 * (224 * y + x) + 1] ?? 0) > 128;
    const line = Array.from({ length: 224 }, (_, at) => at);
    const sides = [line.filter((x) => isRed(112, x)), line.filter((y) => isRed(y, 112))];
    for (const { length } of sides) expect(Math.abs(length - diameter)).toBeLessThan(2);
  }
});

test("a picture has one answer as a file, as pixels, and in data that was read another way", async () => {
  const file = others["red/0.jpg"] as Buffer;
  const { data, info } = await sharp(file)
    .ensureAlpha()
    .raw()
    .toBuffer({ resolveWithObject: true });
  const pixels = { width: info.width, height: info.height, data: new Uint8ClampedArray(data) };
  const saved = await loadModel(await model.save());
  const [{ label, probabilities } = {}] = await model.predict(file);
  expect(label).toBe("red");
  for (const given of [
    pixels,
    [pixels],
    await loadData(file),
    await loadData(file, { fit: "pad" }),
  ]) {
    expect(await saved.predict(given)).toMatchObject([{ label, probabilities }]);
  }
});

test("every format, orientation and kind of colour gives the same picture", async () => {
  const image = () => scene({ seed: 3 });
  const { pixels } = await pixelsOf(await image().png().toBuffer());
  const turned = await image().rotate(270).png().toBuffer();
  const files = {
    turned: sharp(turned).withMetadata({ orientation: 6 }).jpeg({ quality: 95 }),
    progressive: image().jpeg({ progressive: true, quality: 95 }),
    webp: image().webp({ lossless: true }),
    gif: image().gif(),
    tiff: image().tiff({ compression: "lzw" }),
    deep: image().toColourspace("rgb16").png(),
  };
  for (const [name, file] of Object.entries(files)) {
    const read = await pixelsOf(await file.toBuffer());
    expect(meanGap(read.pixels, pixels), name).toBeLessThan(2); // JPEG's own loss is about 1.
  }
  const grey = await pixelsOf(await image().greyscale().toColourspace("b-w").jpeg().toBuffer());
  expect(grey.shape).toEqual([224, 224, 1]);
  const clear = sharp(Uint8Array.of(0, 0, 0, 255, 0, 128), {
    raw: { width: 3, height: 1, channels: 2 },
  });
  expect((await pixelsOf(await clear.png().toBuffer())).pixels).toEqual(Uint8Array.of(255, 0, 127));
});

test("a small PNG of any kind has the pixels of its TIFF, and a damaged one is refused", async () => {
  const image = () => scene({ seed: 4, width: 40, height: 30 });
  const files = {
    colours: image().png({ adaptiveFiltering: true }),
    grey: image().toColourspace("b-w").png({ adaptiveFiltering: true }),
    palette: image().png({ palette: true }),
    interlaced: image().png({ progressive: true }),
    clear: sharp(await image().png().toBuffer())
      .ensureAlpha(0.5)
      .png(),
    turned: image().withMetadata({ orientation: 6 }).png(),
  };
  for (const [name, file] of Object.entries(files)) {
    const png = await file.toBuffer();
    const tiff = sharp(png, { autoOrient: true, ignoreIcc: true }).tiff({ compression: "lzw" });
    expect(await pixelsOf(png), name).toEqual(await pixelsOf(await tiff.toBuffer()));
    await expect(pixelsOf(png.subarray(0, -200)), name).rejects.toThrow(/damaged/);
  }
});

test("other calls are answered while small PNGs are read", async () => {
  const png = await scene({ seed: 4, width: 40, height: 30 }).png().toBuffer();
  const files = Array.from({ length: 10_000 }, (_, at) => [`${at % 2}/${at}.png`, png]);
  let reached = 0;
  let answeredAt: Promise<number> | undefined;
  const onProgress = (share: number) => {
    reached = share;
    if (share > 0) answeredAt ??= engineInfo().then(() => reached);
  };
  (await loadData(zipSync(Object.fromEntries(files), { level: 0 }), { onProgress })).dispose();
  expect(await answeredAt).toBeLessThan(0.8);
});

test("what cannot be read is left out by name, and stops a prediction", async () => {
  const bad = {
    "red/cut.jpg": (others["red/0.jpg"] as Buffer).subarray(0, 900),
    "red/phone.heic": heic,
    "blue/vast.jpg": await jpegStating(20_000, 20_000),
  };
  const data = await loadData(asFiles({ ...others, ...bad }));
  expect(data.rows).toBe(4);
  expect(data.notes.join(" ")).toMatch(
    /vast\.jpg is too large.*128000000.*cut\.jpg is damaged.*phone\.heic is in the HEIC format.*Convert/,
  );
  await expect(model.predict(asFiles({ ...others, ...bad }))).rejects.toMatchObject({
    code: "bad-data",
    message: expect.stringContaining("cut.jpg"),
  });
});

test("reading reports its progress, and cancelling stops it", async () => {
  const many = Array.from({ length: 4000 }, (_, at) => {
    return new File([others["red/0.jpg"] as BlobPart], `${at % 2}/${at}.jpg`);
  });
  const controller = new AbortController();
  const shares: number[] = [];
  const onProgress = (share: number) => {
    if (share > 0 && shares.push(share) === 2) controller.abort();
  };
  await expect(loadData(many, { onProgress, signal: controller.signal })).rejects.toMatchObject({
    code: "aborted",
  });
  expect(shares[1]).toBeGreaterThan(shares[0] as number);
  // The 600 MB that they were to fill are free again, long before all could have been read.
  await expect
    .poll(async () => (await engineInfo()).usedBytes, { timeout: 3000 })
    .toBeLessThan(1e8);
});

test("a folder on disk may hold a test set, of pictures or a table's", async () => {
  writeFiles(join(folder, "parts/train"), photos);
  writeFiles(join(folder, "parts/test"), others);
  expect((await loadData(join(folder, "parts"))).test?.rows).toBe(4);
  writeFiles(join(folder, "tables"), { "train.csv": "x,y\n1,2\n3,4\n", "test.csv": "x,y\n5,6\n" });
  expect(await (await loadData(join(folder, "tables"))).test?.read([0])).toEqual([{ x: 5, y: 6 }]);
});

test("the command trains on a folder, and predicts a folder or several pictures", async () => {
  writeFiles(folder, { "recipe.json": JSON.stringify(recipe) });
  const trained = await netling(
    "train",
    "discs",
    "--recipe",
    "recipe.json",
    "--out",
    "m.safetensors",
  );
  expect(trained).toMatchObject({ status: 0, stdout: expect.stringContaining("Accuracy") });
  const answers = async (...files: string[]) => {
    const { stdout } = await netling("predict", "m.safetensors", ...files);
    return stdout
      .trim()
      .split(/\r?\n/)
      .slice(1)
      .map((line) => line.split(",").slice(0, 2).join(" "));
  };
  const [blue, red] = ["new/blue/1.jpg", "new/red/0.jpg"];
  expect(await answers(red, blue)).toEqual([`${blue} blue`, `${red} red`]);
  expect((await answers("new")).slice(1, 3)).toEqual([`${blue} blue`, `${red} red`]);
  expect(await netling("predict", "m.safetensors", red, "recipe.json")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("Only pictures"),
  });
});

test("many pictures are predicted in parts, whose answers are joined", () => {
  const pictures = Array.from({ length: 5000 }, (_, at) => ({ name: `${at}`, content: "" }));
  const parts = partsOf({ kind: "pictures", pictures }, { shape: [224, 224, 3], fit: "crop" });
  expect(parts.length).toBe(3);
  expect(parts.flatMap((part) => part.pictures)).toEqual(pictures);
  const answer = (name: string, value: number) => ({
    values: Float64Array.of(value),
    files: [name],
    keys: ["x", "y"],
    csv: new TextEncoder().encode(`file\n${name}\n`),
  });
  expect(joinParts([answer("a", 0.5), answer("b", 2)])).toEqual({
    ...answer("a\nb", 0),
    values: Float64Array.of(0.5, 2),
    files: ["a", "b"],
  });
});

test("a quota bounds what is decoded together, and lets a larger job run alone", async () => {
  const quota = new Quota(10);
  let taken = 0;
  const peaks = await Promise.all(
    [4, 4, 4, 30, 1].map((amount) =>
      quota.use(amount, async () => {
        taken += amount;
        const peak = taken;
        await new Promise(setImmediate);
        taken -= amount;
        return peak;
      }),
    ),
  );
  expect(peaks).toEqual([4, 8, 8, 30, 1]);
});
