// A cell's value as JSON, so that the core reads it as it would in the same sheet saved as CSV.

/** An empty cell gives "". */
export function textJson(text: string): string {
  const trimmed = text.trim();
  return trimmed && JSON.stringify(trimmed);
}

export function numberJson(text: string): string {
  if (text.length < 16 && /^-?(0|[1-9]\d*)(\.\d+)?$/.test(text)) return text;
  // Excel writes 1.1 as 1.1000000000000001. An id with more digits than a float holds keeps them.
  const number = /^\d+$/.test(text) ? Number.NaN : Number(text);
  return Number.isFinite(number) ? String(number) : textJson(text);
}

export function percentJson(text: string): string {
  // The 16th digit would be the product's rounding.
  const percent = Number((Number(text) * 100).toPrecision(15));
  // With three decimals, the point could also be taken to mark thousands.
  return textJson(Number.isFinite(percent) ? `${percent}%`.replace(/(\.\d{3})%/, "$10%") : text);
}

export const dayMilliseconds = 86_400_000;

/** As `36:10:00`, or `00:01:23.456`. */
export function durationJson(milliseconds: number): string {
  const whole = Math.round(Math.abs(milliseconds));
  const hours = String(Math.floor(whole / 3_600_000)).padStart(2, "0");
  const rest = new Date(whole % 3_600_000).toJSON().slice(13, -1).replace(".000", "");
  return `"${milliseconds < 0 ? "-" : ""}${hours}${rest}"`;
}

/** What a clock shows after so long: 25 hours are `01:00:00`. */
export function clockJson(milliseconds: number): string {
  return durationJson(Math.round(milliseconds) % dayMilliseconds);
}
