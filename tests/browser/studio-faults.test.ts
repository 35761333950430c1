// Whatever breaks, the studio says so, goes on, and has kept the work.
import { expect, onTestFinished, test } from "vitest";
import { endWorker } from "../support/chromium.ts";
import { useStudio } from "../support/studio.ts";
import { customers, type StudioPage } from "../support/studio-page.ts";

const { visit, site } = useStudio();

/** Leaves the open toy problem paused and saved in mid-training, and gives its epoch. */
async function trainAWhile(studio: StudioPage): Promise<number> {
  const epoch = await studio.trainAWhile();
  await studio.saved();
  return epoch;
}

function route(path: string, answer: ReturnType<typeof site>["routes"][string]) {
  site().routes[path] = answer;
  const undo = () => void delete site().routes[path];
  onTestFinished(undo);
  return undo;
}

test("after its worker dies, a run goes on from its checkpoint", async () => {
  const studio = await visit();
  const epoch = await trainAWhile(studio);
  await studio.button("Slow").click();
  await studio.button("Continue").click();
  await endWorker(studio.page);
  await studio.see("worker stopped");
  await studio.button("Try again").click();
  await studio.see("Paused");
  expect(await studio.epoch()).toBeGreaterThanOrEqual(epoch);
  await studio.button("Full speed").click();
  await studio.button("Continue").click();
  await studio.trained();
});

test("a web page in place of the binary costs no work", async () => {
  const studio = await visit();
  const epoch = await trainAWhile(studio);
  const mend = route("engine/relaxed.wasm", "<!doctype html><title>Not found</title>");
  await studio.page.context().route("**/nothing", () => {}); // Routing turns the cache off.
  await studio.page.reload();
  await studio.see("is not WebAssembly");
  await studio.idle();
  mend();
  await studio.button("Circle").click();
  await studio.see("Paused");
  expect(await studio.epoch()).toBe(epoch);
});

test.each([
  ["Train", "Activation", "ReLU"],
  ["Network", "Optimiser", "SGD"],
  ["Data", "Noise", "30%"],
] as const)(
  "after a reload, a change at the %s step keeps the unfinished run",
  async (step, menu, value) => {
    const studio = await visit();
    await trainAWhile(studio);
    await studio.go(step);
    await studio.page.reload();
    await studio.menu(menu).last().selectOption(value);
    await expect.poll(async () => (await studio.stored()).runs).toBe(1);
    await studio.idle();
    await studio.go("Judge");
    await studio.see("unfinished", "studio-runs table");

    await studio.button("Forget run 1").click();
    await studio.button("Undo").click();
    await studio.button("Go back to run 1").click();
    await studio.see("Paused");
  },
);

test("so does going back to the start", async () => {
  const studio = await visit();
  const epoch = await trainAWhile(studio);
  await studio.page.reload();
  await studio.see("Paused");
  await studio.button("Back to the start, with new random weights").click();
  await studio.resumeKeptRun();
  expect(await studio.epoch()).toBe(epoch);
});

test("a bad file, a broken download and a wrong separator leave the work as it was", async () => {
  const studio = await visit();
  await studio.drop("customers.csv", customers());
  await studio.button("renews").click();
  await studio.train();
  await studio.drop("empty.csv", "");
  await studio.see("empty.csv could not be opened");

  route("rows.csv", (response) => {
    response.writeHead(200, { "Content-Length": 1e6 }).write(customers(), () => response.destroy());
  });
  await studio.page.evaluate((address) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", address);
    dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
  }, `${site().url}rows.csv`);
  await studio.see("download broke off");
  await studio.trained();

  await studio.menu("Batch size").selectOption("4");
  await studio.go("Data");
  await studio.menu("Separator").selectOption("Bar");
  await studio.see("Which column should it predict?");
  await studio.menu("Separator").selectOption("Automatic");
  await studio.idle();
  await studio.train();
  expect(await studio.chosen("Batch size")).toBe("4");
});

test.each([
  ["without the target is set aside", customers(50).replace(/,\w+$/gm, ""), "lacks the target"],
  [
    "that spells the target another way is used",
    customers(50).replace("renews", "Renews"),
    "are a separate set",
  ],
])("a test file %s", async (_, rows, said) => {
  const studio = await visit();
  const file = (name: string, text: string) => ({ name, mimeType: "", buffer: Buffer.from(text) });
  await studio.page
    .locator("input[name=data]")
    .setInputFiles([file("train.csv", customers()), file("test.csv", rows)]);
  await studio.button("renews").click();
  await studio.see(said);
  await studio.train();
});

/** Trains on a second table, in a browser that has room for only one file. */
async function overfill() {
  const studio = await visit();
  await studio.drop("old.csv", "a,b\n1,2\n3,4");
  await studio.opened("old.csv");
  await studio.page.evaluate(`{
    const store = IDBObjectStore.prototype;
    const { put, delete: remove } = store;
    let full = true;
    store.put = function (...values) {
      if (full && this.name === "files") throw new DOMException("", "QuotaExceededError");
      return put.apply(this, values);
    };
    store.delete = function (key) {
      full &&= this.name !== "files";
      return remove.call(this, key);
    };
  }`);
  await studio.drop("new.csv", customers());
  await studio.button("renews").click();
  await studio.train();
  await studio.see("storage is full");
  await expect.poll(() => studio.stored()).toMatchObject({ files: 1, runs: 1, checkpoints: 2 });
  return studio;
}

test("a file that full storage refused is asked for again, and its work is there", async () => {
  const studio = await overfill();
  await studio.page.reload();
  await studio.see("could not keep this data");
  await studio.drop("new.csv", customers());
  await studio.trained();
  await studio.opened("new.csv");
});

test("what full storage refused is saved once there is room", async () => {
  const studio = await overfill();
  await studio.button("Remove old.csv").click();
  await studio.button("Remove").click();
  await studio.page.getByText("storage is full").waitFor({ state: "detached" });
  await expect.poll(async () => (await studio.stored()).files).toBe(1);
  await studio.page.reload();
  await studio.opened("new.csv");
  await studio.trained();
});
