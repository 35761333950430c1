/** What went wrong, as a name that stays the same from one release to the next. */
export type ErrorCode =
  | "bad-data"
  | "ambiguous-data"
  | "bad-recipe"
  | "unknown-column"
  | "bad-model"
  | "newer-version"
  | "bad-argument"
  | "over-limit"
  | "diverged"
  | "unreadable-file"
  | "download-failed"
  | "out-of-memory"
  | "engine-failed"
  | "unsupported"
  | "disposed"
  | "aborted";

/** What a `NetlingError` says, as plain data. */
export interface ErrorDetails {
  code: ErrorCode;
  /** The whole text: where, what arrived, what was expected and what to do. */
  message: string;
  /**
   * The setting to change: a place in the recipe such as `layers[2].units`, `recipe` for all of
   * it, or an option such as `options.separator`. Where the setting itself is at fault, the
   * message starts with the path and a colon.
   */
  path?: string;
  /** What to do. It is how the message ends. */
  remedy?: string;
}
