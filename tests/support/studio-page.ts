// Drives the studio as a person would: by the names of its buttons and fields.
import { readFile } from "node:fs/promises";
import type { Locator, Page } from "playwright-core";

export class StudioPage {
  constructor(readonly page: Page) {}

  button(name: string | RegExp): Locator {
    return this.page.getByRole("button", { name, exact: true });
  }

  menu(name: string | RegExp): Locator {
    const start = typeof name === "string" ? new RegExp(`^${name}`) : name;
    return this.page.getByRole("combobox", { name: start });
  }

  /** The text of a menu's chosen option. */
  chosen(name: string): Promise<string | undefined> {
    return this.menu(name).evaluate((menu: HTMLSelectElement) => menu.selectedOptions[0]?.text);
  }

  async see(text: string | RegExp, within = "netling-studio") {
    await this.page.locator(within).getByText(text).filter({ visible: true }).first().waitFor();
  }

  async opened(name: string) {
    await this.page.getByRole("heading", { level: 1, name, exact: true }).waitFor();
  }

  /** Waits until no data is being read, and the last change to the recipe has been worked out. */
  async idle() {
    await this.page.locator("main > :is(.loading, .working)").waitFor({ state: "detached" });
  }

  /** Waits until the studio has stored all that it means to. */
  async saved() {
    await this.idle();
    await this.page.evaluate(
      'document.querySelector("netling-studio").studio.bench.keeper.settle()',
    );
  }

  async go(step: "Data" | "Network" | "Train" | "Judge" | "Use") {
    await this.page.getByRole("navigation").getByRole("link", { name: step }).click();
    await this.page.locator("nav [aria-current]", { hasText: step }).waitFor();
  }

  /** Drops a file on the page. */
  async drop(name: string, text: string) {
    const dataTransfer = await this.page.evaluateHandle(
      (file) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([file.text], file.name));
        return transfer;
      },
      { name, text },
    );
    await this.page.dispatchEvent("netling-studio", "drop", { dataTransfer });
  }

  /** Drops a file or folder from the disk, as the system does. */
  async dropPath(path: string) {
    const session = await this.page.context().newCDPSession(this.page);
    const data = { items: [], files: [path], dragOperationsMask: 1 };
    // Over the header, as the browser ignores a drop on an element that has just been replaced.
    for (const type of ["dragEnter", "dragOver", "drop"] as const) {
      await session.send("Input.dispatchDragEvent", { type, x: 200, y: 25, data });
    }
  }

  async pick(input: string, name: string, contents: string | Buffer) {
    const file = { name, mimeType: "", buffer: Buffer.from(contents) };
    await this.page.locator(`input[name=${input}]`).setInputFiles(file);
  }

  async trained() {
    await this.idle(); // Until then the controls are the last run's.
    await this.see(/Finished|Stopped early/, "netling-controls");
  }

  async train() {
    await this.button("Train").click();
    await this.trained();
  }

  /** Leaves the open toy problem paused in mid-training, and gives its epoch. */
  async trainAWhile(): Promise<number> {
    await this.button("Train").click();
    await this.reaches(2);
    await this.button("Pause").click();
    await this.see("Paused");
    return this.epoch();
  }

  async reaches(epoch: number) {
    while (!((await this.epoch()) >= epoch)) await this.page.waitForTimeout(50);
  }

  /** Goes back to the first kept run, an unfinished one. */
  async resumeKeptRun() {
    await this.go("Judge");
    await this.button("Go back to run 1").click();
    await this.see("Paused");
  }

  /** The epoch that the controls show. */
  async epoch(): Promise<number> {
    const text = await this.page.locator("netling-controls [part=status]").innerText();
    return Number(/epoch ([\d.,]+)/.exec(text)?.[1]?.replaceAll(",", ""));
  }

  /** A leading score of the Judge step, with a percentage as a share. */
  async score(name: string): Promise<number> {
    const text = await this.page
      .locator("netling-scores .figure", { hasText: name })
      .locator("strong")
      .innerText();
    return Number.parseFloat(text) / (text.includes("%") ? 100 : 1);
  }

  async download(cause: () => Promise<unknown>) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), cause()]);
    return { name: download.suggestedFilename(), bytes: await readFile(await download.path()) };
  }

  /** Keeps the studio's storage busy, as a slow disk does. Gives what ends that. */
  async holdStorage(): Promise<() => Promise<unknown>> {
    await this.page.evaluate(`new Promise((held) => {
      indexedDB.open("netling-studio").onsuccess = ({ target: { result: database } }) => {
        const store = database.transaction(database.objectStoreNames, "readwrite").objectStore("files");
        const ask = () => { if (window.holding) store.count().onsuccess = () => held(ask()); };
        window.holding = true;
        ask();
        database.close();
      };
    })`);
    return () => this.page.evaluate("window.holding = false");
  }

  /** How many records each of the studio's stores holds. */
  stored(): Promise<Record<string, number>> {
    return this.page.evaluate(`(async () => {
      const result = (request) => new Promise((done) => { request.onsuccess = () => done(request.result); });
      const database = await result(indexedDB.open("netling-studio"));
      const counts = {};
      for (const name of database.objectStoreNames) {
        counts[name] = await result(database.transaction(name).objectStore(name).count());
      }
      database.close();
      return counts;
    })()`);
  }
}

/** A made-up table in which `plan` and `hours` decide `renews` and `spend`, and `noise` nothing. */
export function customers(rows = 400): string {
  const wobble = (row: number, salt: number) => Math.abs(Math.sin(row * salt) * 1000) % 1;
  const lines = Array.from({ length: rows }, (_, row) => {
    const hours = 40 * wobble(row, 1.7);
    const plan = row % 3 ? "basic" : "premium";
    const worth = hours + (plan === "premium" ? 10 : 0);
    const spend = 3 * worth + 4 * wobble(row, 2.9);
    const noise = row % 50 ? wobble(row, 4.3).toFixed(3) : "";
    return [7000 + row, hours.toFixed(1), plan, noise, spend.toFixed(2), worth > 24 ? "yes" : "no"];
  });
  return ["customer_id,hours,plan,noise,spend,renews", ...lines.map((line) => line.join())].join(
    "\n",
  );
}
