// A cell's value as JSON, so that the core reads it as it would in the same sheet saved as CSV.

/** An empty cell gives "". */
export function textJson(text: string): string {
  const trimmed = text.trim();
  // Most text has nothing to escape, and JSON.stringify is slow to start.
  return trimmed && (/[^ !#-[\]-\ud7ff]/.test(trimmed) ? JSON.stringify(trimmed) : `"${trimmed}"`);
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

const twoDigits = (count: number) => (count < 10 ? `0${count}` : `${count}`);

/** As `36:10:00`, or `00:01:23.456`. */
function timeOf(milliseconds: number): string {
  const seconds = Math.floor(milliseconds / 1000);
  const minutes = Math.floor(seconds / 60);
  const time = `${twoDigits(Math.floor(minutes / 60))}:${twoDigits(minutes % 60)}:${twoDigits(seconds % 60)}`;
  const rest = milliseconds % 1000;
  return rest > 0 ? `${time}.${String(rest).padStart(3, "0")}` : time;
}

export function durationJson(milliseconds: number): string {
  return `"${milliseconds < 0 ? "-" : ""}${timeOf(Math.round(Math.abs(milliseconds)))}"`;
}

/** As in ISO 8601, for a year of four digits. `Date.toJSON` takes several times as long. */
export function dateJson(date: Date): string | undefined {
  const year = date.getUTCFullYear();
  if (!(year >= 0 && year <= 9999)) return;
  const day = `${String(year).padStart(4, "0")}-${twoDigits(date.getUTCMonth() + 1)}-${twoDigits(date.getUTCDate())}`;
  const time = date.getTime() - Math.floor(date.getTime() / dayMilliseconds) * dayMilliseconds;
  return time > 0 ? `"${day}T${timeOf(time)}Z"` : `"${day}"`;
}

/** What a clock shows after so long: 25 hours are `01:00:00`. */
export function clockJson(milliseconds: number): string {
  return durationJson(Math.round(milliseconds) % dayMilliseconds);
}
