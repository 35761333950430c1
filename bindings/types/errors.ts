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
