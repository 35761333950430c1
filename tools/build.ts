import { join } from "node:path";
import { copyBinaries } from "./build/binaries.ts";
import { buildCommand, buildLibrary, buildWorker } from "./build/library.ts";
import { clearLicenses } from "./build/licenses.ts";
import { buildServiceWorker, siteFiles } from "./build/offline.ts";
import { buildLessons, buildStudio } from "./build/site.ts";
import { whenStale } from "./build/stale.ts";
import { buildWasm } from "./build/wasm.ts";
import { distDir } from "./setup/paths.ts";

const library = ["web/engine", "web/elements", "datasets"];
const pages = ["web/lessons", "web/site"];

/** `npm run build`: brings dist/ up to date. */
export async function main(): Promise<void> {
  await whenStale("dist", [], clearLicenses); // when the lock changes, as every bundle is then stale
  await copyBinaries(await buildWasm());
  await whenStale("dist/data", ["datasets"], async () => {
    const { buildDatasets } = await import("../datasets/build.ts");
    await buildDatasets(join(distDir, "data"));
  });
  await whenStale("dist/netling.js", library, buildLibrary);
  await whenStale("dist/engine/worker.js", library, buildWorker);
  await whenStale("dist/cli/netling.js", ["web/cli", "package.json", ...library], buildCommand);
  await whenStale("dist/lessons", [...pages, "web/studio/icon.svg"], buildLessons);
  await whenStale("dist/index.html", ["web/studio", ...pages, ...library], buildStudio);
  await whenStale("dist/service-worker.js", ["web/site", ...siteFiles()], buildServiceWorker);
}
