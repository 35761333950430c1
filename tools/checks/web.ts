import { main as build } from "../build.ts";
import { type BrowserName, requireBrowser } from "../setup/browsers.ts";
import { packageProgram } from "../setup/paths.ts";
import { run } from "../setup/process.ts";
import { findPython } from "../setup/toolchain.ts";

/** Runs the Vitest tests of tests/PROJECT on a fresh build. `args` go to Vitest. */
export async function testBuild(project: string, args: string[]): Promise<void> {
  await build();
  if (project === "web") {
    await findPython(); // installs it, which no test should have to wait for
  } else {
    // Tests skip any other browser that is not installed.
    const required = process.env.NETLING_BROWSERS?.split(",") ?? ["chromium"];
    for (const name of required) await requireBrowser(name as BrowserName);
  }
  await run(packageProgram("vitest"), ["run", "--project", project, ...args], {
    output: "inherit",
  });
}
