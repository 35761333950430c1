import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Extractor, ExtractorConfig } from "@microsoft/api-extractor";
import { buildDir, distDir, packageProgram, root } from "../setup/paths.ts";
import { Failure, run } from "../setup/process.ts";

/** dist/netling.d.ts: the public types in one file, which names no other package. */
export async function buildEngineTypes(): Promise<void> {
  await run(packageProgram("tsc"), ["--project", "tsconfig.types.json"]);
  const entry = join(buildDir, "types/web/engine/index.d.ts");
  const compilerOptions = { target: "ES2022", moduleResolution: "Bundler", module: "ESNext" };
  const config = ExtractorConfig.prepare({
    configObjectFullPath: undefined,
    packageJsonFullPath: join(root, "package.json"),
    configObject: {
      projectFolder: root,
      mainEntryPointFilePath: entry,
      compiler: { overrideTsconfig: { files: [entry], compilerOptions } },
      dtsRollup: { enabled: true, untrimmedFilePath: join(distDir, "netling.d.ts") },
      newlineKind: "lf",
    },
  });
  const { succeeded } = Extractor.invoke(config, {
    messageCallback: (message) => {
      message.handled = message.logLevel !== "error";
    },
  });
  if (!succeeded) throw new Failure("The engine's types could not be gathered.");
}

/** As much of the custom-elements manifest as is used here. */
interface Manifest {
  modules: { path: string; declarations: Declaration[]; exports?: object[] }[];
}
interface Declaration {
  tagName?: string;
  description?: string;
  members?: Member[];
}
interface Member {
  kind: "field" | "method";
  name: string;
  description?: string;
  privacy?: string;
  static?: boolean;
  readonly?: boolean;
  type?: { text: string };
  parameters?: { name: string; type: { text: string } }[];
  return?: { type: { text: string } };
}

/** Lit's own methods, which elements override and authors never call. */
const lifecycle = /Callback$|^(render|update|updated|willUpdate|firstUpdated)$/;

function isPublic({ name, privacy = "public", static: isStatic }: Member): boolean {
  return privacy === "public" && !isStatic && !lifecycle.test(name);
}

function signatureOf(member: Member): string {
  const { name, description, parameters = [] } = member;
  const comment = description ? `/** ${description.replaceAll("\n", " ")} */\n      ` : "";
  if (member.kind === "field") {
    return `${comment}${member.readonly ? "readonly " : ""}${name}: ${member.type?.text ?? "unknown"};`;
  }
  const list = parameters.map((parameter) => `${parameter.name}: ${parameter.type.text}`);
  return `${comment}${name}(${list.join(", ")}): ${member.return?.type.text ?? "void"};`;
}

/** Each tag's properties and methods, without Lit's. */
function tagTypes(elements: Declaration[]): string {
  const tags = elements.map(({ tagName, members = [] }) => {
    const lines = members.map((member) => `      ${signatureOf(member)}\n`);
    return `    "${tagName}": HTMLElement & {\n${lines.join("")}    };\n`;
  });
  const engine = readFileSync(join(distDir, "netling.d.ts"), "utf8");
  const engineTypes = engine.match(/(?<=^export (declare interface|declare type|\{ \w+ as) )\w+/gm);
  return `import type { ${engineTypes?.join(", ")} } from "./netling.js";

type Source = Run | Model;

declare global {
  interface GlobalEventHandlersEventMap {
    "netling-done": CustomEvent<Report>;
    "netling-error": CustomEvent<ErrorDetails>;
  }
  interface HTMLElementTagNameMap {
${tags.join("")}  }
}
`;
}

/** dist/custom-elements.json from the elements' class comments, and dist/elements.d.ts from it. */
export async function buildElementTypes(): Promise<void> {
  await run(packageProgram("cem"), ["analyze", "--config", "tools/build/manifest.config.js"]);
  const manifest: Manifest = JSON.parse(
    readFileSync(join(buildDir, "custom-elements.json"), "utf8"),
  );
  const declarations = manifest.modules
    .flatMap((module) => module.declarations)
    .filter(({ tagName }) => tagName)
    .map((element) => ({ ...element, members: element.members?.filter(isPublic) }));
  // The package has no source files: one module defines every tag.
  const modules = [{ kind: "javascript-module", path: "dist/elements.js", declarations }];
  writeFileSync(
    join(distDir, "custom-elements.json"),
    JSON.stringify({ ...manifest, modules }, null, 2),
  );
  writeFileSync(join(distDir, "elements.d.ts"), tagTypes(declarations));
}
