import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

/** Tests import the package by name and get the built files, as its users do. */
const shared = {
  resolve: {
    alias: [
      {
        find: /^netling$/,
        replacement: fileURLToPath(new URL("dist/netling.js", import.meta.url)),
      },
    ],
  },
};

function project(name: string, seconds: number, globalSetup: string[] = []) {
  return {
    ...shared,
    test: {
      name,
      include: [`tests/${name}/**/*.test.ts`],
      globalSetup,
      testTimeout: seconds * 1000,
      hookTimeout: seconds * 1000,
      expect: { poll: { timeout: 30_000 } },
      server: { deps: { external: [/\/dist\//] } },
    },
  };
}

export default defineConfig({
  test: {
    maxWorkers: 2,
    projects: [
      project("web", 180),
      project("browser", 300),
      project("package", 600, ["tests/package/install.ts"]),
    ],
  },
});
