import { execFileSync } from "node:child_process";
import { packageProgram, root } from "../setup/paths.ts";

/** A comment in lines that fit, or nothing for no text. */
export function docComment(text: string): string {
  const lines = text.match(/\S.{0,84}(?=\s|$)/g) ?? [];
  if (lines.length <= 1) return text && `/** ${text} */\n`;
  return `/**\n${lines.map((line) => ` * ${line}\n`).join("")} */\n`;
}

/** TypeScript as `npm run format` would leave it. */
export function formatted(source: string): string {
  const format = ["format", "--stdin-file-path=bindings/types/generated.ts"];
  return execFileSync(packageProgram("biome"), format, { input: source, cwd: root }).toString();
}
