// Pretrained bases in the studio and the tags, with their real weights on another origin.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { distDir } from "../../tools/setup/paths.ts";
import { writeLink } from "../../web/studio/state/link.ts";
import { accessibilityFaults } from "../support/accessibility.ts";
import { temporaryFolder } from "../support/command.ts";
import {
  hasWeights,
  hubPath,
  inTurn,
  sending,
  serveHub,
  weightsPath,
  writeShapes,
} from "../support/hub.ts";
import { pageWith, type Site } from "../support/server.ts";
import { useStudio } from "../support/studio.ts";

const shapes = join(temporaryFolder(), "shapes");
const { profile, site } = useStudio();
let hub: Site;
let files: string[];

beforeAll(async () => {
  [hub, files] = await Promise.all([serveHub(), writeShapes(shapes, 10)]);
  const page = readFileSync(join(distDir, "index.html"), "utf8");
  site().routes[""] = page.replace(
    "<head>",
    `<head><meta name="netling-hub" content="${hub.url}">`,
  );
});
afterAll(() => hub.close());

async function newVisitor() {
  hub.requests.length = 0;
  return profile({}, [site().url, hub.url]);
}

describe.skipIf(!hasWeights)("with the real weights", () => {
  test("the studio recommends a base, asks before it downloads, and keeps it", async () => {
    const studio = await (await newVisitor()).tab();
    await studio.opened("Circle");
    await studio.dropPath(shapes);
    await studio.see("recommended");
    const download = studio.button(new RegExp(`^Download 22.*MB from ${new URL(hub.url).host}`));
    await download.waitFor();
    expect(await accessibilityFaults(studio.page)).toEqual([]);
    expect(hub.requests).toEqual([]);

    hub.routes[hubPath("small")] = inTurn(sending("small", "cut"), sending("small"));
    await download.click();
    await studio.see(/broke off\. Trying again/);
    await studio.page.locator("#small", { hasText: "In use" }).waitFor();
    await studio.go("Network");
    await studio.see("turns each picture into 1,280 features");
    await studio.button("Train").click();
    await studio.see("Finished", "netling-controls");
    await studio.see("Accuracy on training rows", "studio-score");
    expect(await studio.page.getByText("no better than guessing").count()).toBe(0);
    await studio.go("Judge");
    const accuracy = await studio.score("Accuracy");
    expect(accuracy).toBeGreaterThan(0.6);

    await studio.saved();
    await studio.page.reload();
    expect(await studio.score("Accuracy")).toBe(accuracy);
    expect(hub.requests.length).toBe(2);
    await studio.go("Network");
    await studio.menu("Blocks that learn too").selectOption("The last 1 block");
    await studio.idle();
    await studio.go("Train");
    await studio.see("partly frozen");
  });

  test.each(["small", "address"])(
    "a link with the base %s downloads nothing unasked",
    async (kind) => {
      const base = kind === "small" ? kind : hub.url + hubPath("small");
      const link = writeLink({ source: { kind: "link", read: {} } }, { base });
      const studio = await (await newVisitor()).tab(site().url + link);
      await studio.see("This link holds a recipe");
      await studio.dropPath(shapes);
      await studio.see("Pretrained base");
      await studio.go("Train");
      await studio.see("This recipe needs a pretrained base");
      expect(hub.requests).toEqual([]);
      if (kind === "small") await studio.dropPath(weightsPath("small"));
      else await studio.button(/^Download it from/).click();
      await studio.see("frozen", "netling-network");
      expect(hub.requests.length).toBe(kind === "small" ? 0 : 1);
    },
  );

  test("a trainer offers its base's download, and then trains on it", async () => {
    const { zipSync } = await import("fflate");
    const zip = zipSync(
      Object.fromEntries(files.map((file) => [file.slice(shapes.length + 1), readFileSync(file)])),
    );
    site().routes["shapes.zip"] = (response) => void response.end(zip);
    site().routes["tag.html"] = pageWith(`<meta name="netling-hub" content="${hub.url}">
      <script type="module" src="elements.js"></script>
      <netling-trainer data="shapes.zip" base="small"></netling-trainer>`);
    const { page } = await (await newVisitor()).tab(`${site().url}tag.html`);
    const offer = page.getByRole("button", { name: /22.*MB/ });
    await offer.waitFor();
    expect(hub.requests).toEqual([]);
    await offer.click();
    await page.getByText("Finished").first().waitFor();
    expect(hub.requests).toEqual([hubPath("small")]);
  });
});
