// The core's ways of reading a cell, for exports that must read it without the core.
// tests/web/exports.test.ts checks these lists against it.

/** Missing in any column, as a blank is. */
export const missingMarks = [
  "",
  ..."NA na N/A n/a N.A. n.a. NaN nan NAN NaT null NULL Null ? #N/A <NA> \\N".split(" "),
];

/** Missing among numbers and dates as well. */
export const placeholders = "- -- --- – — . .. None none NONE nil".split(" ");

/** The ways of saying yes and no, which are alike in a column that has only those two. */
export const answers = [
  "1 y yes t true ja wahr oui vrai si sí sim".split(" "),
  "0 n no f false nein nee falsch non faux nao não".split(" "),
];
