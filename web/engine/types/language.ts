import type {
  Embeddings,
  Generation,
  NextCharacter,
  Sampling,
} from "../../../bindings/types/language.ts";

export interface GenerateOptions extends Generation {
  /** Called with each new piece of the text, as soon as it is written. */
  onText?: (piece: string) => void;
  signal?: AbortSignal;
}

export interface AttentionHead {
  /** The index in the recipe's `layers`. */
  layer: number;
  /** Only within a `residual` layer: the index in each list further in. */
  inner?: number[];
  head: number;
  /** `[query][key]`, over `characters`. Each query's weights add up to 1. */
  weights: Float32Array;
}

export interface Attention {
  /** Those that the network read: the last of the text that are in its alphabet. */
  characters: string[];
  heads: AttentionHead[];
}

/** What a language model answers, finished or in training. Any other model refuses these. */
export interface LanguageModel {
  /**
   * The text that follows `prompt` or, for a list, items that each start with it, one a line. A
   * run writes with the weights that it has at the call.
   */
  generate(prompt?: string, options?: GenerateOptions): Promise<string>;
  /** The whole alphabet, likeliest first. */
  nextCharacter(prompt?: string, options?: Sampling): Promise<NextCharacter[]>;
  attention(text: string): Promise<Attention>;
  embeddings(): Promise<Embeddings>;
}
