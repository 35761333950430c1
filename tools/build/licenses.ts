import { copyFileSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Plugin } from "rolldown";
import { distDir } from "../setup/paths.ts";

/** Forgets the licences of packages that may have gone. Each bundle then ships its own again. */
export async function clearLicenses(): Promise<void> {
  rmSync(join(distDir, "licenses"), { recursive: true, force: true });
}

/** Ships `file` as dist/licenses/NAME.txt. */
export function shipLicense(name: string, file: string): void {
  mkdirSync(join(distDir, "licenses"), { recursive: true });
  copyFileSync(file, join(distDir, "licenses", `${name}.txt`));
}

/** Ships the licence of every npm package that a bundle takes code from. */
export const bundledLicenses = {
  name: "bundled-licenses",
  buildEnd() {
    for (const id of this.getModuleIds()) {
      const [folder, name] = id.match(/^\/.*\/node_modules\/((?:@[^/]+\/)?[^/]+)/) ?? [];
      if (!folder || !name) continue;
      const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
      if (file) shipLicense(name.replace("@", "").replace("/", "-"), join(folder, file));
    }
  },
} satisfies Plugin;
