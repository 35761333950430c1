import { existsSync } from "node:fs";
import { mkdir, rename, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { cacheDir } from "./paths.ts";
import { Failure } from "./process.ts";

/** The bases' repositories on the Hugging Face hub. The engine checks their files when it opens them. */
export const baseNames = {
  small: "timm/mobilenetv3_large_100.ra_in1k",
  large: "facebook/dinov2-small",
};

export const weightsIn = (hub: string, name: string) => join(hub, name, "model.safetensors");

async function download(name: string, path: string): Promise<void> {
  const address = `${process.env.HF_ENDPOINT || "https://huggingface.co"}/${name}/resolve/main/model.safetensors`;
  const response = await fetch(address, { signal: AbortSignal.timeout(600_000) });
  if (!response.ok) throw new Error(`${address} answered ${response.status}`);
  const draft = `${path}.${process.pid}.part`;
  await mkdir(dirname(path), { recursive: true });
  await writeFile(draft, new Uint8Array(await response.arrayBuffer()));
  await rename(draft, path);
}

/**
 * Sets NETLING_HUB to a folder with the bases' real weights, which it downloads once. Where that
 * fails their tests are skipped, unless NETLING_REQUIRE_BASES is set.
 */
export async function findHub(): Promise<string | undefined> {
  const hub = process.env.NETLING_HUB || join(cacheDir, "hub");
  try {
    for (const name of Object.values(baseNames)) {
      if (!existsSync(weightsIn(hub, name))) await download(name, weightsIn(hub, name));
    }
    process.env.NETLING_HUB = hub;
    return hub;
  } catch (error) {
    const problem = `The pretrained bases cannot be downloaded (${(error as Error).message}).`;
    if (process.env.NETLING_REQUIRE_BASES) throw new Failure(problem);
    console.warn(`${problem} The tests that need their weights are skipped.`);
    delete process.env.NETLING_HUB;
    return undefined;
  }
}
