/** How the next character is drawn from the network's probabilities. */
export interface Sampling {
  /** 1 by default. Below 1 it favours the likely characters, and 0 always takes the likeliest. */
  temperature?: number;
  /** Only this many of the likeliest characters may be drawn. */
  topK?: number;
}

/** What the core takes of the options of `generate`. */
export interface Generation extends Sampling {
  /** Ends after this many characters: 500 by default, for running text. */
  length?: number;
  /** For a list, ends after this many items: 10 by default, unless `length` is given. */
  items?: number;
  /** The same seed gives the same text. Without one, each call writes something else. */
  seed?: number;
}

export interface NextCharacter {
  character: string;
  probability: number;
}

/** The numbers that a network has learnt for each character. */
export interface Embeddings {
  characters: string[];
  width: number;
  /** `[character][width]`. */
  values: Float32Array;
  /** `[character][2]`: each one's place on the first two principal components. */
  map: Float32Array;
}

/** How often each character of a text follows each other. */
export interface Pairs {
  alphabet: string[];
  /** `[first][second]`. In a list, each item starts after a `"\n"` and ends with one. */
  counts: Uint32Array;
}

/** What a data set of the kind `text` holds. */
export interface TextSummary {
  characters: number;
  /** Whether it looks like a list with one item a line. The recipe's `list` overrides that. */
  list: boolean;
  /** By code point. */
  alphabet: { character: string; count: number }[];
  /** Its first 2,000 characters. */
  start: string;
}
