// Work outlives a changed file, a lost connection and the browser itself, and the page says where it is.
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import { expect, onTestFinished, test } from "vitest";
import { useStudio } from "../support/studio.ts";
import { customers, type StudioPage } from "../support/studio-page.ts";

const { profile, visit, site } = useStudio();

async function dropCustomers(studio: StudioPage) {
  await studio.opened("Circle");
  await studio.drop("customers.csv", customers());
  await studio.button("renews").click();
  await studio.see("How the rows are split");
}

function saveProject(studio: StudioPage) {
  return studio.download(() => studio.button("Save project").click());
}

test("a second tab says so, and says when it becomes a copy", async () => {
  const { tab } = await profile();
  const first = await tab();
  await first.opened("Circle");
  const second = await tab();
  await second.see("“Circle” is open in another tab");
  await second.menu("Activation").selectOption("ReLU");
  await second.see("This tab goes on with a copy, “Circle (copy)”");
  await first.page.reload();
  await first.opened("Circle");
  expect(await first.page.getByText("another tab").count()).toBe(0);
});

// Each profile here is a private one, which stores a file from the disk as a mere pointer.
test("a file that has changed keeps its recipe and runs, and each run its own rows", async () => {
  const folder = await mkdtemp(join(tmpdir(), "netling-"));
  onTestFinished(() => rm(folder, { recursive: true }));
  const path = join(folder, "customers.csv");
  await writeFile(path, customers(400));
  const studio = await visit();
  await studio.dropPath(path);
  await studio.button("renews").click();
  await studio.idle();
  await studio.go("Train");
  await studio.menu("Batch size").selectOption("4");
  await studio.train();
  await studio.saved();

  await writeFile(path, customers(300));
  await studio.page.reload();
  await studio.see("400 rows", "studio-header");
  await studio.button("Spiral").click();
  await studio.opened("Spiral");
  await studio.dropPath(path);
  await studio.see("new version of “customers.csv”");
  await studio.see("300 rows", "studio-header");
  await studio.train();
  expect(await studio.chosen("Batch size")).toBe("4");
  await studio.go("Judge");
  await studio.see("Run 2", "studio-runs table");

  const { bytes } = await saveProject(studio);
  const elsewhere = await visit();
  await elsewhere.pick("data", "customers.netling", bytes);
  await elsewhere.see("300 rows", "studio-header");
  await elsewhere.go("Judge");
  await elsewhere.see("scored on different rows");
  await elsewhere.button("Go back to run 1").click();
  await elsewhere.see("400 rows", "studio-header");
  await elsewhere.go("Train");
  await elsewhere.trained();
});

test("a project file brings back the data, the recipe, the kept runs and a paused run", async () => {
  const studio = await visit();
  await studio.button("Full speed").click();
  await studio.train();
  await studio.go("Judge");
  const accuracy = await studio.score("Accuracy");
  await studio.go("Train");
  await studio.menu("Activation").selectOption("ReLU");
  await studio.idle();
  await studio.button("Slow").click();
  const epoch = await studio.trainAWhile();
  const { name, bytes } = await saveProject(studio);
  expect(name).toBe("circle.netling");

  const other = await visit();
  const entries = unzipSync(bytes);
  const description = JSON.parse(strFromU8(entries["netling-project.json"] as Uint8Array));
  const changed = (change: object) => {
    const text = JSON.stringify({ ...description, ...change });
    return Buffer.from(zipSync({ ...entries, "netling-project.json": strToU8(text) }));
  };
  const middle = bytes.indexOf("1/checkpoint.safetensors") + 100;
  const refused: [Buffer, string][] = [
    [bytes.subarray(0, -30), "cut short"],
    [changed({ version: 2 }), "Open it in a newer Netling"],
    [Buffer.from(bytes.with(middle, 0)), "bytes have changed"],
    [
      changed({ projects: [{ ...description.projects[0], runs: [{}] }] }),
      'its "number" is missing',
    ],
  ];
  for (const [file, message] of refused) {
    await other.pick("data", "circle.netling", file);
    await other.see(message);
  }
  expect(await other.stored()).toMatchObject({ projects: 0, runs: 0 });

  await other.pick("data", "renamed.zip", bytes);
  await other.opened("Circle (from a file)");
  await other.see("Paused");
  expect([await other.epoch(), await other.chosen("Activation")]).toEqual([epoch, "ReLU"]);
  await other.go("Judge");
  await other.button("Go back to run 1").click();
  await other.page.locator("netling-scores").scrollIntoViewIfNeeded();
  await expect.poll(() => other.score("Accuracy")).toBe(accuracy);
});

test.each([true, false])("lasting storage is asked for; granted: %s", async (granted) => {
  const { context, tab } = await profile();
  await context.addInitScript(
    `navigator.storage.persist = async () => { window.asked = true; return ${granted}; };`,
  );
  const studio = await tab();
  await dropCustomers(studio);
  await studio.saved();
  expect(await studio.page.evaluate("window.asked")).toBe(true);
  expect(await studio.page.getByText("may clear").count()).toBe(granted ? 0 : 2);
  await studio.page.reload();
  await studio.see("What to predict");
  expect(await studio.page.getByText("may clear").count()).toBe(granted ? 0 : 2);
});

test.each(["closed", "cleared"])(
  "saving goes on after the browser has %s its storage",
  async (how) => {
    const { context, tab } = await profile();
    await context.addInitScript(`{
    const { transaction } = IDBDatabase.prototype;
    IDBDatabase.prototype.transaction = function (...given) {
      window.connection = this;
      return transaction.apply(this, given);
    };
  }`);
    const studio = await tab();
    await dropCustomers(studio);
    await studio.saved();
    if (how === "closed") {
      await studio.page.evaluate("window.connection.close()");
    } else {
      const session = await context.newCDPSession(studio.page);
      const { origin } = new URL(site().url);
      await session.send("Storage.clearDataForOrigin", { origin, storageTypes: "indexeddb" });
    }
    await studio.menu("Target").selectOption("plan");
    await studio.saved();
    if (how === "cleared") await studio.see("has cleared the stored work");
    await studio.page.reload();
    await studio.see("400 rows and 6 columns");
    expect(await studio.chosen("Target")).toBe("plan");
  },
);

test("pasted text that cannot be read is there to mend, after a reload too", async () => {
  const studio = await visit();
  const area = studio.page.getByLabel("Cells from a spreadsheet");
  const broken = '[{"a": 1, "b": "x"}, {"a": 2, "b": "y"';
  await studio.button("Paste").click();
  await area.fill(broken);
  await studio.button("Read it").click();
  await studio.button("Edit the text").click();
  await area.waitFor();
  expect(await area.inputValue()).toBe(broken);

  await studio.page.reload();
  await studio.opened("Circle");
  await studio.button("Paste").click();
  await area.fill(`${await area.inputValue()}}]`);
  await studio.button("Read it").click();
  await studio.see("2 rows and 2 columns");
  await studio.button("Paste").click();
  expect(await area.inputValue()).toBe("");
});

test("a file's name alone does not make it a version, and an open model's recipe comes first", async () => {
  const studio = await visit();
  await dropCustomers(studio);
  await studio.train();
  await studio.go("Use");
  const model = await studio.download(() => studio.button(/^Model/).click());
  await studio.go("Data");
  await studio.drop("customers.csv", "age,renews\n31,yes\n45,no\n52,no");
  await studio.see("lacks columns that the recipe of “customers.csv” names");
  await studio.saved();

  await studio.button("customers.csv").click();
  await studio.opened("customers.csv");
  await studio.go("Data");
  await studio.menu("Target").selectOption("plan");
  await studio.saved();
  await studio.pick("data", model.name, model.bytes);
  await studio.opened(model.name);
  await studio.pick("data", "customers.csv", customers());
  await studio.see(`fits the recipe of “${model.name}”`);
  expect(await studio.chosen("Target")).toBe("renews");
});
