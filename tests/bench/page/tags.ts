// Runs in the page: each feature through the tags, and the drawing of each view.
import type { LitElement } from "lit";
import { createRun, engineInfo, loadData, type Recipe, type Run } from "netling";
import { defaults, fiveEpochs, formats, tasks, wantedTasks } from "../features/jobs.ts";
import { type Job, stopwatch, type Times } from "../features/stopwatch.ts";

/** Resolves at a tag's event, and rejects at a tag's error. */
function heard(event: string): Promise<unknown> {
  return new Promise((resolve, reject) => {
    addEventListener(`netling-${event}`, resolve);
    addEventListener("netling-error", (error) =>
      reject(new Error((error as CustomEvent).detail.message)),
    );
  });
}

/** Replaces the page by a trainer, and resolves once that is ready. */
function openTrainer(attributes: string, recipe?: Recipe): Promise<unknown> {
  const script = recipe ? `<script type="application/json">${JSON.stringify(recipe)}</script>` : "";
  document.body.innerHTML = `<netling-trainer ${attributes}>${script}</netling-trainer>`;
  return heard("ready");
}

async function addView(name: string): Promise<LitElement> {
  const view = document.body.appendChild(document.createElement(`netling-${name}`));
  await customElements.whenDefined(view.localName);
  return view as LitElement;
}

/** Seconds from giving a view its run to its last drawing, which a quiet time shows to be last. */
async function drawingTime(view: LitElement, source: Run): Promise<number> {
  const start = performance.now();
  let last = start;
  view.addController({
    hostUpdated: () =>
      queueMicrotask(() => {
        view.getBoundingClientRect();
        last = performance.now();
      }),
  });
  Object.assign(view, { source });
  do {
    await new Promise((resolve) => setTimeout(resolve, 100));
    await engineInfo(); // It answers after any request of the view's.
  } while (performance.now() - last < 300);
  const refusal = view.shadowRoot?.querySelector(".error")?.textContent;
  if (refusal) throw new Error(`${view.localName}: ${refusal}`);
  return (last - start) / 1000;
}

const viewGroups: [file: string, Recipe, views: string][] = [
  [
    "table.csv",
    fiveEpochs,
    "controls curves network boundary stepper scores confusion roc predictions form columns folds calibration dependence",
  ],
  [...tasks.intervals, "fit function"],
  ["images.npz", { epochs: 1 }, "weights features pad convolution"],
  [...tasks.autoencoder, "reconstructions code-map"],
  [...tasks.language, "samples prompt attention embeddings pairs"],
];

export async function times({ folder, match }: Job): Promise<Times> {
  const { times, wants, need, time } = stopwatch(match);
  await need("start", async () => {
    await import(new URL("elements.js", location.href).href);
    await engineInfo();
  });

  // A trainer is ready when it has downloaded, read and encoded its data, and built the network.
  const oneEpoch = { epochs: 1, optimizer: { type: "adam" } } as const;
  for (const [format, [name, labels]] of Object.entries(formats)) {
    const files = `data="${folder}/${name}" ${labels ? `labels="${folder}/${labels}"` : ""}`;
    const recipe = labels || /\.(npz|zip)$/.test(name) ? oneEpoch : { ...oneEpoch, ...defaults };
    await time(`read ${format}`, () => openTrainer(`${files} views="controls" autostart`, recipe));
  }
  const table = `data="${folder}/table.csv" autostart`;
  for (const [feature, recipe] of [
    ["train, defaults", defaults],
    ["train, 5 epochs", fiveEpochs],
  ] as const) {
    if (!wants(feature)) continue;
    await openTrainer(table, recipe);
    await need(feature, () => heard("done"));
  }
  for (const { file, recipe, names } of wantedTasks(wants)) {
    await time(names.train, () =>
      openTrainer(`data="${folder}/${file}" autostart`, recipe).then(() => heard("done")),
    );
  }
  if (wants("5 folds") || wants("load")) {
    await openTrainer(`id="parcels" views="controls" ${table}`, fiveEpochs);
    await heard("done");
    const { source } = document.querySelector("#parcels") as unknown as { source: Run };
    const model = URL.createObjectURL(new Blob([(await source.checkpoint()) as BlobPart]));
    const folds = Object.assign(await addView("folds"), { k: 5, recipe: fiveEpochs });
    await drawingTime(folds, source);
    await time("5 folds", () => {
      folds.shadowRoot?.querySelector("button")?.click();
      return heard("folds");
    });
    await time("load", () => openTrainer(`model="${model}"`));
  }
  document.body.replaceChildren();

  for (const [file, recipe, views] of viewGroups) {
    const wanted = views.split(" ").filter((name) => wants(`draw ${name}`));
    if (wanted.length === 0) continue;
    const run = await createRun(await loadData(`${folder}/${file}`), recipe);
    await run.start();
    await run.settled();
    for (const name of wanted) {
      times[`draw ${name}`] = await drawingTime(await addView(name), run);
      document.body.replaceChildren();
    }
    run.dispose();
  }
  return times;
}
