/** A mark between groups of three digits, or of two before the last as in 12,34,567. */
function groupedBy(mark: string, fraction: string): RegExp {
  return new RegExp(`^[+-]?[1-9]\\d{0,2}([${mark}]\\d{2,3})*[${mark}]\\d{3}([${fraction}]\\d*)?$`);
}

/**
 * A number as people type or paste it: −0.5, 0,5, 1 234,5, 1.234,5 or 60,000. NaN for other text.
 * "1,234" can be read in two ways, and is 1234 in a field where `thousands` are to be expected.
 */
export function parseTypedNumber(typed: string, thousands = false): number {
  let text = typed
    .normalize("NFKC")
    .replace(/[−\p{Dash_Punctuation}]/gu, "-")
    .replace(/\p{Format}|(?<=\d)['’ ](?=\d{3}\b)|(?<=-) +/gu, "")
    .trim();
  const marks = text.match(/[.,]/g)?.length ?? 0;
  if ((thousands || marks > 1) && groupedBy(",", ".").test(text)) text = text.replaceAll(",", "");
  else if (marks > 1 && groupedBy(".", ",").test(text)) text = text.replaceAll(".", "");
  const number = /^[\d.,e+-]+$/i.test(text) ? Number(text.replace(",", ".")) : Number.NaN;
  return Number.isFinite(number) ? number : Number.NaN;
}
