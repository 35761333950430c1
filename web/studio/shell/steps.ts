import { html, nothing } from "lit";
import { keyed } from "lit/directives/keyed.js";
import { advice } from "../shared/advice.ts";
import { awaitingBase, baseAdvice } from "../shared/base.ts";
import { goingOnNotice, goOnButton } from "../shared/going-on.ts";
import { blank, fileButton, listOf, retryButton } from "../shared/parts.ts";
import { canRetry } from "../state/faults.ts";
import { openAddress, openFiles } from "../state/intake.ts";
import { isForText, namesIn } from "../state/recipe.ts";
import type { Studio } from "../state/studio.ts";
import type { Workbench } from "../state/workbench.ts";
import "../steps/data/camera/collector.ts";
import "../steps/data/data.ts";
import "../steps/judge/judge.ts";
import "../steps/network/network.ts";
import "../steps/train/train.ts";
import "../steps/use/use.ts";

/** A link or a saved model brings a recipe but no rows, and storage may have refused a file. */
function askForData(studio: Studio, bench: Workbench) {
  const { project, chosen } = bench;
  const { source } = project;
  const { columns } = namesIn(chosen);
  const address = source.kind === "link" ? source.address : undefined;
  const choose = fileButton(bench.model ? "Train its recipe afresh" : "Choose the data", {
    name: "missing",
    class: address || bench.model ? "" : "primary",
    multiple: true,
    take: (files) => openFiles(studio, files),
  });
  if (address) {
    const { host } = new URL(address);
    return blank(
      "link",
      `This link's data is at ${host}`,
      html`Nothing has been asked of that site yet. Loading <code>${address}</code> lets it see your visit.`,
      html`<button class="primary" @click=${() => openAddress(studio, new URL(address))}>Load it from ${host}</button>${choose}`,
    );
  }
  if (source.kind === "files") {
    const line = `Its recipe and runs are safe. Add ${project.name} again to go on.`;
    return blank("table", "The browser could not keep this data", line, choose);
  }
  const others = isForText(chosen) ? "a text" : "the images";
  const wanted = columns.length ? `a table with the columns ${listOf(columns)}` : others;
  return source.kind === "model"
    ? blank(
        "table",
        "A saved model holds no rows",
        `To train it further or afresh, add ${wanted}.`,
        html`${goOnButton(studio, bench, "primary")}${choose}`,
      )
    : blank("link", "This link holds a recipe, but no rows", `To train it, add ${wanted}.`, choose);
}

/** The other steps wait until the pictures have been collected. */
function collection(studio: Studio) {
  if (studio.step === "data") return html`<studio-collector .studio=${studio}></studio-collector>`;
  return blank(
    "images",
    "First finish collecting pictures",
    "Record at least two classes, and press “Use these pictures”.",
    html`<button class="primary" @click=${() => studio.go("data")}>Go to the pictures</button>`,
  );
}

function openStep(studio: Studio, bench: Workbench) {
  const { step } = studio;
  if (step === "use" && bench.model) return html`<studio-use .studio=${studio}></studio-use>`;
  if (bench.project.camera?.collecting) return collection(studio);
  if (!bench.data) return askForData(studio, bench);
  if (step === "data") return html`<studio-data .studio=${studio}></studio-data>`;
  if (!bench.plan && bench.busy) return nothing;
  if (step === "network" && !bench.needsTarget) {
    return html`<studio-network .studio=${studio}></studio-network>`;
  }
  const awaiting = awaitingBase(bench);
  if (awaiting) return awaiting;
  if (bench.fault && canRetry(bench.fault)) {
    return blank(
      "alert",
      "Training was interrupted",
      advice(bench.fault),
      retryButton(bench, "primary"),
    );
  }
  if (!bench.plan) {
    const back = html`<button class="primary" @click=${() => studio.go("data")}>Go to the data</button>`;
    return bench.fault
      ? blank("alert", "The recipe cannot be used", advice(bench.fault), back)
      : blank(
          "table",
          "First choose what to predict",
          "Pick one of the table's columns, and Netling fills in the rest.",
          back,
        );
  }
  if (step === "train")
    return html`${baseAdvice(bench)}<studio-train .studio=${studio}></studio-train>`;
  if (step === "judge") return html`<studio-judge .studio=${studio}></studio-judge>`;
  return html`<studio-use .studio=${studio}></studio-use>`;
}

/** The open step, or what has to happen before it. */
export function stepView(studio: Studio) {
  const { bench } = studio;
  if (bench) return keyed(studio.switches, [goingOnNotice(studio, bench), openStep(studio, bench)]);
  if (!studio.message?.error) return nothing;
  const again = html`<button @click=${() => location.reload()}>Reload the page</button>`;
  return blank("table", "Nothing is open", "Choose an example, or drop a file of your own.", again);
}
