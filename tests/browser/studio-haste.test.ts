// A user who is quicker than the engine or the disk loses nothing. Each test holds one of them back.
import { expect, test } from "vitest";
import { holdWorkers } from "../support/chromium.ts";
import { useStudio } from "../support/studio.ts";
import { customers, type StudioPage } from "../support/studio-page.ts";

const { profile, visit } = useStudio();

/** Does something while the engine answers nothing. */
async function whileBusy(studio: StudioPage, act: () => Promise<unknown>) {
  const release = await holdWorkers(studio.page);
  await act();
  await release();
}

/** The choices in some menus, as they are stored. */
async function afterReload(studio: StudioPage, ...menus: string[]) {
  await studio.saved();
  await studio.page.reload();
  return Promise.all(menus.map((menu) => studio.chosen(menu)));
}

test("Train and a speed, pressed while a change is being worked out, go to the new run", async () => {
  const studio = await visit();
  await whileBusy(studio, async () => {
    await studio.menu("Activation").selectOption("ReLU");
    await studio.button("Train").click();
    await studio.button("Full speed").click();
  });
  await studio.trained();
  expect(await studio.button("Full speed").getAttribute("aria-pressed")).toBe("true");
});

test("so they do once the old run has been let go", async () => {
  const studio = await visit();
  const release = await holdWorkers(studio.page, '"value":"run"'); // From the making of the next.
  await studio.menu("Activation").selectOption("ReLU");
  await studio.page.waitForFunction("held.length");
  await studio.button("Full speed").click();
  await studio.button("Train").click();
  await release();
  await studio.trained();
  expect(await studio.button("Full speed").getAttribute("aria-pressed")).toBe("true");
});

const [live, other] = [
  ["Learning rate", "0.001"],
  ["Activation", "ReLU"],
] as const;

test.each([
  [live, other],
  [other, live],
])("%s and %s both count, chosen in mid-training with no wait", async (...edits) => {
  const studio = await visit();
  await studio.trainAWhile();
  await whileBusy(studio, async () => {
    for (const [menu, value] of edits) await studio.menu(menu).selectOption(value);
  });
  await studio.see("Ready", "netling-controls");
  expect(await afterReload(studio, live[0], other[0])).toEqual([live[1], other[1]]);
});

test("while data is made again, further settings and a change of step stay", async () => {
  const studio = await visit();
  await whileBusy(studio, async () => {
    await studio.menu("Data size").selectOption("200");
    await studio.menu("Noise").selectOption("30%");
    await studio.menu("Activation").selectOption("ReLU");
    await studio.go("Judge");
  });
  await studio.idle();
  expect(await studio.page.locator("nav [aria-current]").innerText()).toContain("Judge");
  await studio.go("Train");
  const chosen = await afterReload(studio, "Data size", "Noise", "Activation");
  expect(chosen).toEqual(["200", "30%", "ReLU"]);
});

test("a change outlasts a wrong separator that is chosen before it is worked out", async () => {
  const studio = await visit();
  await studio.drop("customers.csv", customers());
  await studio.button("renews").click();
  await studio.train();
  await whileBusy(studio, async () => {
    await studio.menu("Batch size").selectOption("4");
    await studio.go("Data");
    await studio.menu("Separator").selectOption("Bar");
  });
  await studio.see("Which column should it predict?");
  await studio.menu("Separator").selectOption("Automatic");
  await studio.idle();
  await studio.go("Train");
  expect(await studio.chosen("Batch size")).toBe("4");
});

test("going back to a run overtakes data that is being made again", async () => {
  const studio = await visit();
  await studio.button("Full speed").click();
  await studio.train();
  await studio.go("Judge");
  await studio.see("Run 1", "studio-runs table");
  await whileBusy(studio, async () => {
    await studio.menu("Data size").selectOption("200");
    await studio.button("Go back to run 1").click();
    await studio.stored(); // By now the studio has read the checkpoint.
  });
  await studio.go("Train");
  await studio.trained();
  expect(await afterReload(studio, "Data size")).toEqual(["500"]);
});

test("what is typed while JSON is being applied stays", async () => {
  const studio = await visit();
  const area = studio.page.getByLabel("The recipe as JSON");
  await studio.go("Network");
  await studio.button("JSON").click();
  await area.fill('{ "target": "label", "epochs": 7 }');
  await whileBusy(studio, async () => {
    await studio.button("Apply").click();
    await area.fill('{ "target": "label", "epochs": 7, "more');
  });
  await studio.page.getByRole("button", { name: "Undo", disabled: false }).waitFor();
  await studio.idle();
  expect(await area.inputValue()).toContain('"more');
});

test("rows stay out of the HTML when the tick is taken back before they are read", async () => {
  const studio = await visit();
  await studio.drop("customers.csv", customers());
  await studio.button("renews").click();
  await studio.train();
  await studio.go("Use");
  const tick = studio.page.getByLabel("Write my rows");
  await whileBusy(studio, () => tick.check().then(() => tick.uncheck()));
  await studio.download(() => studio.button(/^History/).click()); // It is answered after the rows.
  expect(await studio.page.getByLabel("HTML", { exact: true }).inputValue()).not.toContain("7001");
});

test("a finished run is kept as it finished, though it is restarted before that is stored", async () => {
  const studio = await visit();
  const release = await studio.holdStorage();
  await studio.menu("Activation").selectOption("ReLU");
  await studio.button("Full speed").click();
  await studio.train();
  await studio.button(/new random weights/).click();
  await studio.see("Ready", "netling-controls");
  await release();
  await studio.go("Judge");
  await studio.see("Run 1", "studio-runs table");
  expect(await studio.page.locator("studio-runs tbody").innerText()).not.toContain("unfinished");
  await studio.button("Go back to run 1").click();
  await studio.go("Train");
  await studio.trained();
});

test("a restart that arrives just as a run finishes keeps its last checkpoint", async () => {
  const studio = await visit();
  const epoch = await studio.trainAWhile();
  await studio.button("Full speed").click();
  await studio.saved();
  const [worker] = studio.page.workers();
  await worker?.evaluate(`{
    const post = postMessage;
    const answers = [];
    self.finished = new Promise((resolve) => {
      postMessage = (...answer) => {
        answers.push(answer);
        if (answer[0].news?.progress.state === "done") resolve();
      };
    });
    self.release = () => {
      postMessage = post;
      for (const answer of answers) post(...answer);
    };
  }`);
  await studio.button("Continue").click();
  await worker?.evaluate("finished");
  await studio.button(/new random weights/).click();
  await worker?.evaluate("release()");
  await studio.resumeKeptRun();
  expect(await studio.epoch()).toBeGreaterThanOrEqual(epoch);
});

test("a change that is saved just after a run has finished leaves it finished", async () => {
  const studio = await visit();
  const release = await studio.holdStorage();
  await studio.button("Full speed").click();
  await studio.train();
  await studio.go("Network");
  await studio.button("JSON").click();
  await studio.page.getByLabel("The recipe as JSON").fill("{");
  await studio.go("Train");
  await release();
  await afterReload(studio);
  await studio.trained();
});

test("a file that is dropped while the studio reads its storage is opened", async () => {
  const { tab } = await profile();
  const first = await tab();
  await first.opened("Circle");
  await first.menu("Activation").selectOption("ReLU");
  await first.saved();
  const release = await first.holdStorage();
  const second = await tab();
  const releaseEngine = await holdWorkers(second.page);
  await second.drop("customers.csv", customers());
  await second.see("Reading customers.csv");
  await release();
  await second.stored(); // The studio asked first, so it has its answer too.
  await releaseEngine();
  await second.opened("customers.csv");
});
