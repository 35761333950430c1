// Nothing lost, nothing leaked: storage, tabs, links and copied HTML.
import { readFileSync } from "node:fs";
import { loadModel } from "netling";
import { expect, onTestFinished, test } from "vitest";
import { pageWith, serve } from "../support/server.ts";
import { useStudio } from "../support/studio.ts";
import { customers, type StudioPage } from "../support/studio-page.ts";

const { profile, visit, site } = useStudio();

async function trainCustomers(studio: StudioPage) {
  await studio.opened("Circle");
  await studio.drop("customers.csv", customers());
  await studio.button("renews").click();
  await studio.train();
}

async function linkOf(studio: StudioPage) {
  await studio.go("Use");
  return studio.page.getByLabel("Link", { exact: true }).inputValue();
}

test("two tabs keep their own work, and one control erases it all", async () => {
  const { tab } = await profile();
  const first = await tab();
  await trainCustomers(first);
  await expect.poll(async () => (await first.stored()).checkpoints).toBe(2);
  const second = await tab();
  await second.opened("customers.csv");
  await second.trained();
  await second.menu("Batch size").selectOption("4");
  await second.opened("customers.csv (copy)");
  await second.button("customers.csv").waitFor();
  await first.menu("Batch size").selectOption("128");
  await first.train();
  await expect.poll(async () => (await first.stored()).runs).toBe(2);

  await second.saved();
  for (const studio of [first, second]) await studio.page.reload();
  expect(await first.chosen("Batch size")).toBe("128");
  expect(await second.chosen("Batch size")).toBe("4");
  await second.go("Judge");
  await second.see("Run 2", "studio-runs table");

  await first.button("Erase…").click();
  await first.button("Erase everything").click();
  await first.opened("Circle");
  await second.see("erased in another tab");
  await second.go("Train");
  await second.train();
  expect(await first.stored()).toEqual({ projects: 0, files: 0, runs: 0, checkpoints: 0 });
});

test("work is not copied for a tab that has closed since", async () => {
  const { tab } = await profile();
  const first = await tab();
  await first.opened("Circle");
  const second = await tab();
  await second.opened("Circle");
  await first.page.close();
  await expect
    .poll(() => second.page.evaluate(async () => JSON.stringify(await navigator.locks.query())))
    .not.toContain("preset:circle");
  await second.menu("Activation").selectOption("ReLU");
  await second.saved();
  expect(await second.page.title()).toBe("Circle · Netling");
});

test("when the last work cannot be opened, the first example comes as it was saved", async () => {
  const studio = await visit();
  await studio.menu("Activation").selectOption("ReLU");
  await studio.saved();
  await studio.button(/^Penguins/).click();
  await studio.opened("Penguins");
  await studio.menu("Batch size").selectOption("4");
  await studio.saved();
  await studio.page.context().route("**/penguins.csv", (route) => route.abort());
  await studio.page.reload();
  await studio.opened("Circle");
  await studio.see("Penguins could not be opened");
  expect(await studio.chosen("Activation")).toBe("ReLU");
});

test("a page that ends just as a finished run is stored opens on that run", async () => {
  const studio = await visit();
  await studio.page.evaluate(`{
    const { transaction } = IDBDatabase.prototype;
    let ended = false;
    IDBDatabase.prototype.transaction = function (stores, mode) {
      if (mode === "readwrite" && ended) throw new Error("The page has ended.");
      ended ||= mode === "readwrite" && stores.includes("runs");
      return transaction.call(this, stores, mode);
    };
  }`);
  await trainCustomers(studio);
  await expect.poll(async () => (await studio.stored()).runs).toBe(1);
  await studio.page.reload();
  await studio.opened("customers.csv");
  await studio.trained();
});

test.each([
  ["blocked", "IDBFactory.prototype.open", "SecurityError", "does not let the page store"],
  ["full", "IDBObjectStore.prototype.put", "QuotaExceededError", "storage is full"],
])("%s storage is said, and the page works on", async (_, method, error, message) => {
  const { context, tab } = await profile();
  await context.addInitScript(`${method} = () => { throw new DOMException("", "${error}"); };`);
  const studio = await tab();
  await trainCustomers(studio);
  await studio.see(message);
  await studio.button("Spiral").click();
  await studio.opened("Spiral");
  await studio.button("customers.csv").click();
  await studio.opened("customers.csv");
  await studio.go("Judge");
  await studio.see("Run 1", "studio-runs table");
});

test("a link holds the recipe and no rows, and opening one keeps the work in hand", async () => {
  const sender = await visit();
  await trainCustomers(sender);
  await sender.menu("Batch size").selectOption("4");
  await sender.see("Ready", "netling-controls");
  const link = await linkOf(sender);
  await sender.see("hours", "studio-share dd");
  const contents = String(Buffer.from(link.slice(link.indexOf("=") + 1), "base64url"));
  expect(JSON.parse(contents).recipe).toMatchObject({ version: 1, batchSize: 4, seed: 1 });
  expect(contents).not.toContain("7001");

  const receiver = await visit();
  await receiver.drop("mine.csv", "a,b\n1,x\n2,y");
  await receiver.opened("mine.csv");
  await receiver.page.goto(link);
  await receiver.see("holds a recipe, but no rows");
  await receiver.pick("missing", "theirs.csv", customers(200));
  await receiver.opened("theirs.csv");
  await receiver.train();
  expect(await receiver.chosen("Batch size")).toBe("4");
  await receiver.button("mine.csv").click();
  await receiver.see("2 rows and 2 columns");

  await receiver.page.goto(link.slice(0, -20));
  await receiver.see("link is damaged");
  await receiver.opened("mine.csv");
});

test("a link's data is fetched only after the user agrees", async () => {
  const other = await serve({
    headers: { "Access-Control-Allow-Origin": "*" },
    routes: { "rows.csv": customers() },
  });
  onTestFinished(() => other.close());
  const sender = await (await profile({}, [site().url, other.url])).tab();
  await sender.button("Paste").click();
  await sender.page.getByRole("textbox").fill(`${other.url}rows.csv`);
  await sender.button("Read it").click();
  await sender.button("renews").click();
  await sender.see("How the rows are split");
  const link = await linkOf(sender);
  await sender.see(`${other.url}rows.csv`);

  other.requests.length = 0;
  const receiver = await (await profile({}, [site().url, other.url])).tab(link);
  await receiver.see("Nothing has been asked of that site");
  expect(other.requests).toEqual([]);
  await receiver.button(/^Load it from/).click();
  await receiver.opened("rows.csv");
  expect(await receiver.chosen("Target")).toBe("renews");
});

test("copied HTML trains the very same model in another page", async () => {
  const { tab } = await profile({ permissions: ["clipboard-read", "clipboard-write"] });
  const studio = await tab();
  const { page } = studio;
  await trainCustomers(studio);
  await studio.go("Use");
  const { bytes } = await studio.download(() => studio.button(/^Model/).click());
  const { report } = await loadModel(bytes);

  const base = page.getByLabel("Where your site keeps Netling");
  await base.fill(site().url);
  await studio.see("Readers cannot reach your computer");
  await base.fill("./");
  expect(await page.getByLabel("HTML", { exact: true }).inputValue()).not.toContain("7001");
  await page.getByLabel("Write my rows").check();
  await studio.see("All 400");
  // The button says so for only a moment, so the page itself watches it.
  const said = await studio.button("Copy HTML").evaluateHandle((button) => ({
    text: new Promise((resolve) =>
      new MutationObserver(() => resolve(button.textContent.trim())).observe(button, {
        subtree: true,
        characterData: true,
      }),
    ),
  }));
  await studio.button("Copy HTML").click();
  expect(await said.evaluate(({ text }) => text)).toBe("Copied");
  site().routes["post.html"] = pageWith(await page.evaluate(() => navigator.clipboard.readText()));

  const reader = await tab(`${site().url}post.html`);
  const done = reader.page.evaluate(
    `new Promise((resolve) => addEventListener("netling-done", (event) => resolve(event.detail)))`,
  );
  await reader.button("Train").click();
  expect(await done).toMatchObject({ test: { loss: report.test?.loss } });
});

// Each fixture was written by the first studio with its format. They never change: later ones must open them.
const fixture = (name: string) => readFileSync(new URL(`fixtures/${name}`, import.meta.url));

/** The fixtures' work: a finished run, and a paused one with another learning rate. */
async function goOnWithStoredWork(studio: StudioPage) {
  await studio.see("Paused");
  expect(await studio.chosen("Learning rate")).toBe("0.1");
  await studio.button("Continue").click();
  await studio.trained();
  await studio.go("Judge");
  await studio.button("Go back to run 1").click();
  await studio.go("Train");
  await expect.poll(() => studio.chosen("Learning rate")).toBe("0.03");
  await studio.trained();
}

test("work stored in format version 1 opens", async () => {
  site().routes["blank.html"] = pageWith("");
  const studio = await (await profile()).tab(`${site().url}blank.html`);
  await studio.page.evaluate(async (text) => {
    const stores: Record<string, [string, unknown][]> = JSON.parse(text, (_, value) => {
      if (value?.file) return new File([value.text], value.file);
      if (value?.floats)
        return Float64Array.from(value.floats, (number) => (number as number) ?? Number.NaN);
      return value?.bytes ? Uint8Array.from(atob(value.bytes), (c) => c.charCodeAt(0)) : value;
    });
    const request = indexedDB.open("netling-studio", 1);
    request.onupgradeneeded = () => {
      for (const [name, records] of Object.entries(stores)) {
        const keyed = name === "projects" || name === "runs";
        const store = request.result.createObjectStore(name, keyed ? { keyPath: "id" } : {});
        if (name === "runs") store.createIndex("data", "data");
        for (const [key, value] of records) store.put(value, keyed ? undefined : key);
      }
    };
    await new Promise((resolve) => request.addEventListener("success", resolve));
    request.result.close();
  }, fixture("studio-storage-1.json").toString());

  await studio.page.goto(site().url);
  await studio.opened("customers.csv");
  await goOnWithStoredWork(studio);
});

test("a project file of format version 1 opens", async () => {
  const studio = await visit();
  await studio.pick("data", "customers.netling", fixture("studio-project-1.netling"));
  await studio.opened("customers.csv");
  await goOnWithStoredWork(studio);
});

test("a link of format version 1 opens", async () => {
  const link = fixture("studio-link-1.txt").toString().trim();
  const studio = await (await profile()).tab(site().url + link);
  await studio.opened("Moons (from a link)");
  await studio.see("200 rows · generated");
  expect(await studio.chosen("Activation")).toBe("ReLU");
  await studio.button("Full speed").click();
  await studio.train();
});

test("JSON that is typed and not applied outlives a reload, until it is discarded", async () => {
  const studio = await visit();
  const area = studio.page.getByLabel("The recipe as JSON");
  await studio.go("Network");
  await studio.button("JSON").click();
  await area.fill('{ "epochs": 12, "half');
  await expect.poll(async () => (await studio.stored()).projects).toBe(1);
  await studio.page.reload();
  expect(await area.inputValue()).toBe('{ "epochs": 12, "half');
  await studio.button("Discard").click();
  expect(JSON.parse(await area.inputValue())).toHaveProperty("layers");
});
