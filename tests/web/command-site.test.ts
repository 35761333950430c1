import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { get } from "node:http";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { netlingIn, startStudio, temporaryFolder } from "../support/command.ts";

const folder = temporaryFolder();
const netling = netlingIn(folder);

describe("the studio's server", () => {
  let studio: Awaited<ReturnType<typeof startStudio>>;
  beforeAll(async () => {
    studio = await startStudio();
  });
  afterAll(() => studio.stop());

  /** `fetch` would tidy the path before sending it. */
  async function statusOf(path: string): Promise<number> {
    const [response] = await once(get(studio.url, { path, agent: false }), "response");
    return response.resume().statusCode;
  }

  test("serves the studio on loopback with the isolation headers", async () => {
    expect(studio.url.hostname).toBe("127.0.0.1");
    const response = await fetch(studio.url);
    expect(await response.text()).toMatch(/<title>Netling/);
    expect(Object.fromEntries(response.headers)).toMatchObject({
      "cross-origin-opener-policy": "same-origin",
      "cross-origin-embedder-policy": "require-corp",
    });
  });

  test("serves nothing outside its folder, and outlives bad requests", async () => {
    // package.json lies just above the folder.
    const paths = ["/../package.json", "/%2e%2e/package.json", "/engine/..%2f..%2fpackage.json"];
    for (const path of [...paths, "/%", "/%00"]) expect(await statusOf(path), path).toBe(404);
    expect(await statusOf("http://[")).toBe(400);
    expect(await statusOf("/netling.js")).toBe(200);
  });

  test("refuses a port that is in use", async () => {
    const { status, stderr } = await netling("--port", studio.url.port);
    expect(stderr).toContain(`Port ${studio.url.port} is in use`);
    expect(status).toBe(1);
  });
});

describe("copy", () => {
  const digits = "data/mnist-train-images.gz";

  test("writes no name that Jekyll skips, and MNIST only on request", async () => {
    expect((await netling("copy", "site/netling")).status).toBe(0);
    const files = readdirSync(join(folder, "site/netling"), { recursive: true }).map(String);
    expect(files).toEqual(expect.arrayContaining(["elements.js", "engine/plain.wasm"]));
    expect(files.filter((path) => /(^|\/)([_.#]|vendor|node_modules)|~$/.test(path))).toEqual([]);
    expect(files).not.toContain(digits);

    expect((await netling("copy", "site/netling", "--mnist")).status).toBe(0);
    expect(existsSync(join(folder, "site/netling", digits))).toBe(true);
  });

  test("does not overwrite somebody's own file", async () => {
    mkdirSync(join(folder, "scripts"));
    writeFileSync(join(folder, "scripts/elements.js"), "mine");
    expect(await netling("copy", "scripts")).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("elements.js"),
    });
    expect(readdirSync(join(folder, "scripts"))).toEqual(["elements.js"]);
    expect(readFileSync(join(folder, "scripts/elements.js"), "utf8")).toBe("mine");
  });
});
