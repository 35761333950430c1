// What people bring to the studio: folders of pictures, workbooks, and text in other encodings.
import { mkdir, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { useStudio } from "../support/studio.ts";
import { customers, type StudioPage } from "../support/studio-page.ts";

const { visit } = useStudio();

/** A JPEG of one shade of grey. */
async function photo({ page }: StudioPage, shade: number): Promise<Buffer> {
  const address = await page.evaluate((shade) => {
    const canvas = Object.assign(document.createElement("canvas"), { width: 8, height: 8 });
    const context = canvas.getContext("2d") as CanvasRenderingContext2D;
    context.fillStyle = `rgb(${shade} ${shade} ${shade})`;
    context.fillRect(0, 0, 8, 8);
    return canvas.toDataURL("image/jpeg");
  }, shade);
  return Buffer.from(address.slice(address.indexOf(",")), "base64");
}

const heic = Buffer.from("\0\0\0\x18ftypheic\0\0\0\0mif1heic", "latin1");
const tiff = Buffer.from("II*\0\x08\0\0\0", "latin1");

/** Writes these files into a folder called "fruit", and drops that on the page. */
async function dropFolder(studio: StudioPage, files: Record<string, Buffer | string>) {
  const root = await mkdtemp(join(tmpdir(), "netling-"));
  onTestFinished(() => rm(root, { recursive: true }));
  for (const [name, contents] of Object.entries(files)) {
    const path = join(root, "fruit", name);
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, contents);
  }
  await studio.dropPath(join(root, "fruit"));
}

test("pictures are known by their contents, belong to the folder above, and are scored by name", async () => {
  const studio = await visit();
  const files: Record<string, Buffer> = { "plums/1.heic": heic, "pears/scan.tif": tiff };
  for (let at = 0; at < 12; at++) {
    files[`apples/${2023 + (at % 2)}/${at}.jfif`] = await photo(studio, 10 + 3 * at);
    files[`pears/download${at}`] = await photo(studio, 245 - 3 * at);
  }
  await dropFolder(studio, files);
  await studio.see("24 images");
  await studio.see(/plums\/1\.heic is in the HEIC format/);
  await studio.see(/scan\.tif is in the TIFF format/);
  await studio.see(/no picture of the class "plums"/);
  await studio.go("Network");
  await studio.train();

  await studio.go("Use");
  const picked = Object.entries({ "10.jfif": 20, "9, light": 230, "=2.jfif": 25 });
  const pictures = await Promise.all(
    picked.map(async ([name, shade]) => ({
      name,
      mimeType: "",
      buffer: await photo(studio, shade),
    })),
  );
  const { bytes } = await studio.download(() =>
    studio.page.locator("input[name=score]").setInputFiles(pictures),
  );
  expect(String(bytes).trim().split("\n")).toEqual([
    expect.stringMatching(
      /^file,prediction,probability_(apples|pears),probability_(apples|pears),unfamiliar$/,
    ),
    expect.stringMatching(/^'=2\.jfif,apples,/),
    expect.stringMatching(/^"9, light",pears,/),
    expect.stringMatching(/^10\.jfif,apples,/),
  ]);
});

test("a format that leaves one class is refused by name, and a flat folder is told what to do", async () => {
  const studio = await visit();
  const grey = await photo(studio, 128);
  await dropFolder(studio, { "apples/1.jpg": grey, "pears/1.jpg": heic, "pears/2.jpg": heic });
  await studio.see(/2 pictures.* HEIC format.*no picture of the class "pears"/);
  await dropFolder(studio, { "apple1.jpg": grey, "apple2.jpg": grey, "pear1.jpg": grey });
  await studio.see(/put those of each class in a folder of their own/);
});

test("a folder with a table, its test set, a picture and a README opens as the table", async () => {
  const studio = await visit();
  const tables = { "train.csv": customers(120), "test.csv": customers(35) };
  await dropFolder(studio, {
    ...tables,
    "plot.jpg": await photo(studio, 0),
    "README.md": "# Fruit",
  });
  await studio.opened("train.csv");
  await studio.see(/120 rows/);
  await studio.see(/test\.csv aside as a test set/);
});

const garden = (format: string) =>
  readFile(new URL(`../web/fixtures/garden.${format}`, import.meta.url));

test("a workbook's sheet is chosen from a menu, and stays chosen", async () => {
  const studio = await visit();
  await studio.pick("data", "garden.ods", await garden("ods"));
  await studio.see("petal width");
  await studio.menu("Sheet").selectOption("Shifts");
  await studio.see("00117");
  await studio.saved();
  await studio.page.reload();
  await studio.see("00117");
  expect(await studio.chosen("Sheet")).toBe("Shifts");
});

test("cells that were copied from a spreadsheet can be pasted", async () => {
  const studio = await visit();
  await studio.page.evaluate(
    (text) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text/plain", text);
      document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
    },
    String(await garden("tsv")),
  );
  await studio.opened("Pasted table");
  await studio.see("00117");
});

test("the encoding that was taken is named, and another can be chosen", async () => {
  const studio = await visit();
  await studio.pick(
    "data",
    "towns.csv",
    Buffer.from("town,n\n\xa3\xf3d\x9f,1\nOslo,2\n", "latin1"),
  );
  await studio.see(/Read the text as windows-1252/);
  await studio.menu("Encoding").selectOption("Central European (Windows-1250)");
  await studio.see("Łódź");
});

test("the cells that count as missing can be listed", async () => {
  const studio = await visit();
  await studio.pick("data", "gaps.csv", "grade,depth\nNA,1\ngood,-999\nNA,4\npoor,7\n");
  const columns = () =>
    studio.page.evaluate(
      `document.querySelector("netling-studio").studio.bench.data?.columns.map((each) => each.missing)`,
    );
  await expect.poll(columns).toEqual([2, 0]);
  await studio.menu("Missing values").selectOption("My own list");
  await expect.poll(columns).toEqual([0, 0]);
  const list = studio.page.getByLabel("Missing marks");
  await list.fill("-999");
  await list.press("Enter");
  await expect.poll(columns).toEqual([0, 1]);
});
