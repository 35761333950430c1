// The same pictures give the same pixels and answers in every browser and under Node.
import { loadData, train } from "netling";
import sharp from "sharp";
import { expect, onTestFinished, test } from "vitest";
import { findBrowser } from "../../tools/setup/browsers.ts";
import { discs, heic, jpegStating, scene } from "../support/pictures.ts";
import { pageWith, serve } from "../support/server.ts";
import { openTab } from "../support/tabs.ts";

const asFile = ([name, bytes]: [string, Buffer]) => new File([bytes as BlobPart], name);
const model = await train(Object.entries(await discs(12)).map(asFile), {
  epochs: 3,
  pictureSize: 16,
});

/** Stripes one pixel wide, which a careless scaling turns into broad ones. */
const stripes = sharp(
  Uint8Array.from({ length: 1500 * 1000 }, (_, at) => (at % 2) * 255),
  { raw: { width: 1500, height: 1000, channels: 1 } },
);
const photo = () => scene({ seed: 70, width: 1300, height: 900 });
const encoders = {
  "plain.jpg": photo().jpeg(),
  "plain.png": photo().png(),
  "stripes.png": stripes.png(),
  "turned.jpg": photo().withMetadata({ orientation: 6 }).jpeg(),
  "wide-gamut.jpg": photo().withIccProfile("p3").jpeg(),
  "wide-gamut.png": photo().withIccProfile("p3").png(),
  "inks.jpg": photo().toColourspace("cmyk").jpeg(),
  "clear.png": sharp(await photo().png().toBuffer())
    .ensureAlpha(0.5)
    .png(),
  "plain.webp": photo().webp({ lossless: true }),
};
const files: Record<string, Buffer> = {};
for (const [name, encoder] of Object.entries(encoders)) files[name] = await encoder.toBuffer();

const script = `import { loadData, loadModel } from "./netling.js";
const model = await loadModel("model.safetensors");
const red = async (source) => (await model.predict(source)).map((one) => one.probabilities.red);
export async function read(name) {
  const { pixels } = await (await loadData(name)).pictures([0]);
  return { pixels: [...pixels], red: (await red(name))[0] };
}
export async function drawn() {
  const image = Object.assign(new Image(), { src: "plain.png" });
  const [beforeLoading] = await red(image);
  const canvas = Object.assign(document.createElement("canvas"), { width: 1300, height: 900 });
  const context = canvas.getContext("2d");
  context.drawImage(image, 0, 0);
  const bitmap = await createImageBitmap(image);
  const file = await (await fetch("plain.png")).blob();
  const all = await red([file, image, canvas, bitmap, context.getImageData(0, 0, 1300, 900)]);
  return [beforeLoading, ...all, ...(await red(bitmap))];
}
export async function filmed() {
  const canvas = Object.assign(document.createElement("canvas"), { width: 64, height: 48 });
  const video = Object.assign(document.createElement("video"), { muted: true });
  const context = Object.assign(canvas.getContext("2d"), { fillStyle: "red" });
  video.srcObject = canvas.captureStream();
  const painting = setInterval(() => context.fillRect(0, 0, 64, 48), 30);
  await video.play();
  await new Promise((resolve) => video.requestVideoFrameCallback(resolve));
  return red([video, canvas]).finally(() => clearInterval(painting));
}
export const refusal = (source) => model.predict(source).then(() => "accepted", (error) => error.code + ": " + error.message);`;

for (const browser of ["chromium", "firefox", "webkit"] as const) {
  test.runIf(findBrowser(browser))(`${browser} reads pictures as Node does`, async () => {
    const routes = {
      ...files,
      "": pageWith(""),
      "try.js": script,
      "model.safetensors": Buffer.from(await model.save()),
      "phone.heic": heic,
      "vast.jpg": await jpegStating(20_000, 20_000),
    };
    const [site, other] = await Promise.all([serve({ routes }), serve({ routes })]);
    const tab = await openTab(browser);
    onTestFinished(
      async () => void (await Promise.all([tab.close(), site.close(), other.close()])),
    );
    await tab.open(site.url);
    const call = <Value>(text: string) =>
      tab.evaluate<Value>(`import("./try.js").then((page) => page.${text})`);

    const reds: Record<string, number> = {};
    for (const [name, bytes] of Object.entries(files)) {
      const { pixels, red } = await call<{ pixels: number[]; red: number }>(`read("${name}")`);
      const expected = (await (await loadData(bytes)).pictures([0])).pixels;
      const gap = pixels.reduce(
        (most, byte, at) => Math.max(most, Math.abs(byte - (expected[at] ?? 0))),
        0,
      );
      // Decoders round inks and opacity in their own ways.
      expect.soft(gap, name).toBeLessThanOrEqual(/inks|clear/.test(name) ? 2 : 0);
      expect
        .soft(red, name)
        .toBeCloseTo((await model.predict(bytes))[0]?.probabilities?.red ?? 9, gap > 0 ? 1 : 3);
      reds[name] = red;
    }
    expect(await call("drawn()")).toEqual(Array(7).fill(reds["plain.png"]));
    if (browser !== "webkit") {
      const [ofVideo = 0, ofCanvas = 1] = await call<number[]>("filmed()");
      expect(ofVideo).toBeCloseTo(ofCanvas, 1); // A video's colours pass through YUV.
    }

    expect(await call(`refusal("vast.jpg")`)).toMatch(/^over-limit: .*128000000/);
    expect(await call(`refusal("phone.heic")`)).toMatch(/^bad-data: .*HEIC format/);
    expect(await call(`refusal(document.createElement("video"))`)).toMatch(/must have loaded/);
    const foreign = `Object.assign(new Image(), { src: "${other.url}plain.png" })`;
    expect(await call(`refusal(${foreign})`)).toMatch(/^bad-data: .*crossorigin/);
  });
}
