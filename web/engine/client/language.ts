import type { LanguageModel } from "../types/language.ts";
import type { HeldPredictor } from "../worker/predictor.ts";
import { cancellable } from "./abort.ts";
import { checkOptions, wrongArgument } from "./arguments.ts";
import { newId, type Session } from "./resource.ts";

function textIn(prompt: string): string {
  if (typeof prompt === "string") return prompt;
  throw wrongArgument(prompt, 'a prompt such as ""');
}

export function languageQuestions(session: Session<HeldPredictor>): LanguageModel {
  return {
    generate: (prompt = "", options = {}) =>
      session((call) => {
        const { onText, signal, ...generation } = checkOptions(options, [
          "length",
          "items",
          "temperature",
          "topK",
          "seed",
          "onText",
          "signal",
        ]);
        return cancellable(signal, async (stopped, guard) => {
          const id = newId();
          let text = "";
          try {
            await call("beginText", id, textIn(prompt), generation);
            for (let more = true; more && !stopped.aborted; ) {
              const next = await call("moreText", id);
              if (next.piece) guard(onText)(next.piece);
              text += next.piece;
              more = next.more;
            }
          } finally {
            await call("endText", id).catch(() => {});
          }
          return text;
        });
      }),
    nextCharacter: (prompt = "", options = {}) =>
      session((call) =>
        call("nextCharacter", textIn(prompt), checkOptions(options, ["temperature", "topK"])),
      ),
    attention: (text) => session((call) => call("attention", textIn(text))),
    embeddings: () => session((call) => call("embeddings")),
  };
}
