import type { Generation } from "../engine/index.ts";
import { readModel } from "./read.ts";
import { printPiece, say } from "./terminal.ts";

/** Says which of the prompt's characters the model passes over. */
function noteUnknown(prompt: string, alphabet: string[]): void {
  const unknown = [...new Set(prompt)].filter((character) => !alphabet.includes(character));
  if (unknown.length > 0) say(`The model does not know ${JSON.stringify(unknown.join(""))}.`);
}

export async function generate(
  modelFile: string,
  { prompt = "", ...options }: Generation & { prompt?: string },
): Promise<void> {
  const model = await readModel(modelFile);
  const { alphabet, list } = model.signature;
  if (alphabet) noteUnknown(prompt, alphabet);
  // Each item of a list starts with the prompt. Otherwise it goes first, unless there is a refusal.
  let start = list ? "" : prompt;
  const stop = new AbortController();
  process.stdout.once("error", () => stop.abort());
  const onText = (piece: string) => {
    printPiece(start + piece);
    start = "";
    if (process.exitCode) stop.abort();
  };
  try {
    await model.generate(prompt, { ...options, onText, signal: stop.signal });
    onText("\n");
  } catch (error) {
    if (!stop.signal.aborted) throw error;
  }
}
