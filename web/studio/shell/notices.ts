// What the page has to say about where the work is kept.
import { html, nothing } from "lit";
import { messageOf } from "../../elements/shared/mistakes.ts";
import { saveAs, stem } from "../shared/download.ts";
import { icon } from "../shared/icons.ts";
import { iconButton } from "../shared/parts.ts";
import { projectEnding } from "../state/files.ts";
import type { Studio } from "../state/studio.ts";
import { exportProject } from "../state/transfer.ts";

const faults = {
  blocked: "This browser does not let the page store your work.",
  full: "The browser's storage is full. Remove old work to make room.",
  newer: "The stored work belongs to a newer Netling, and is left as it is.",
  erased: "The stored work was erased in another tab.",
};

export async function saveProject(studio: Studio) {
  const { bench, library } = studio;
  if (!bench) return;
  try {
    saveAs(stem(bench.project.name) + projectEnding, await exportProject(library, bench));
  } catch (error) {
    studio.fail(`The project could not be saved. ${messageOf(error)}`);
  }
}

interface Notice {
  text: string;
  /** Whether saving the project to a file helps. */
  save?: boolean;
  /** A fault cannot be dismissed. */
  fault?: boolean;
}

function noticesOf({ library, bench }: Studio): Notice[] {
  const name = `“${bench?.project.name}”`;
  const all: (Notice | false | undefined)[] = [
    library.fault && {
      text: `${faults[library.fault]} Everything still works, but new work may not outlast this tab.`,
      save: true,
      fault: true,
    },
    library.cleared && {
      text: "The browser has cleared the stored work. What is open here is stored again with your next change.",
      save: true,
    },
    bench &&
      library.isTooLarge(bench.project) && {
        text: `The files of ${name} take more than 1 GB, so the browser keeps no copy. Your recipe and runs are kept. Next time, add the files again.`,
      },
    library.tab.second && {
      text: `${name} is open in another tab. If you change or train it here, this tab goes on with a copy.`,
    },
    bench &&
      library.copy === bench.project.id && {
        text: `Another tab is working on the original, or has changed it. This tab goes on with a copy, ${name}.`,
      },
  ];
  return all.filter((notice) => typeof notice === "object");
}

function notice(studio: Studio, { text, save, fault }: Notice) {
  if (studio.dismissed.has(text)) return nothing;
  return html`<div class="message ${fault ? "bad" : ""}">
    ${icon("alert")}
    <div class="row">
      <p>${text}</p>
      ${save && studio.bench ? html`<button class="small" @click=${() => saveProject(studio)}>Save to a file</button>` : nothing}
    </div>
    ${fault ? nothing : iconButton("close", "Hide this notice", () => studio.dismiss(text))}
  </div>`;
}

export function notices(studio: Studio) {
  return noticesOf(studio).map((each) => notice(studio, each));
}

/** Said where the user's own data arrives. The foot of the list of data sets always says it. */
export function evictionNotice(studio: Studio) {
  const { library, step, bench } = studio;
  const own = step === "data" && bench?.project.source.kind === "files";
  if (!own || !library.evictable || library.fault) return nothing;
  const text =
    "The browser refused to keep your work permanently, so it may clear it when space runs low " +
    "or a private window closes.";
  return notice(studio, { text, save: true });
}
