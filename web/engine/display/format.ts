const missing = "–";
const grouped = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });

/** A whole number with separators: 60,000. */
export function formatCount(value: number): string {
  return grouped.format(value);
}

/** A number to `digits` significant digits, with a true minus sign: −0.0139, 42,100, 7.5e-6. */
export function formatNumber(value: number | undefined, digits = 3): string {
  if (value === undefined || !Number.isFinite(value)) return missing;
  const size = Math.abs(value);
  let text: string;
  if (size !== 0 && (size < 1e-4 || size >= 1e12)) {
    text = size.toExponential(digits - 1).replace(/\.?0+e/, "e");
  } else if (size >= Math.max(1000, 10 ** (digits - 1))) {
    text = size < 10_000 ? size.toFixed() : formatCount(size); // Four digits are often a year.
  } else {
    text = String(Number(size.toPrecision(digits)));
  }
  return value < 0 ? `−${text}` : text;
}

/** A score with a fixed number of decimals, so that a column of them lines up: 0.850. */
export function formatScore(value: number | undefined, decimals = 3): string {
  if (value === undefined || !Number.isFinite(value)) return missing;
  return value
    .toFixed(decimals)
    .replace(/^-(?=[0.]*$)/, "")
    .replace("-", "−");
}

/** A share as a percentage: 85.6%. */
export function formatPercent(share: number | undefined, decimals = 1): string {
  if (share === undefined || !Number.isFinite(share)) return missing;
  return `${formatScore(share * 100, decimals)}%`;
}

/** 28 × 28 × 1. */
export function formatShape(shape: readonly number[]): string {
  return shape.map(formatCount).join(" × ");
}

export function formatBytes(bytes: number): string {
  return bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} KB` : `${formatNumber(bytes / 1e6, 3)} MB`;
}

export function formatSeconds(seconds: number): string {
  if (seconds < 1) return `${Math.max(1, Math.round(seconds * 1000))} ms`;
  if (seconds < 60) return `${formatNumber(seconds, 2)} s`;
  const whole = Math.round(seconds);
  return `${Math.floor(whole / 60)} min ${whole % 60} s`;
}

/** Days since 1970 as 2024-03-31 18:30. */
export function formatTime(days: number): string {
  return new Date(Math.round(days * 86_400_000)).toISOString().slice(0, 16).replace("T", " ");
}

/** Days since 1970 as the day on which they fall: 2024-03-31. */
export function formatDate(days: number): string {
  return formatTime(days).slice(0, 10);
}

/** A count and its noun: 1 row, 2,000 rows. */
export function plural(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** A change, with its sign: +1,200, −3.5%. One that rounds to nothing has none. */
export function formatSigned(amount: number, format: (size: number) => string): string {
  const text = format(Math.abs(amount));
  return /[1-9]/.test(text) ? `${amount < 0 ? "−" : "+"}${text}` : text;
}

export function formatCell(value: unknown): string {
  const fraction = typeof value === "number" && !Number.isInteger(value);
  return String(fraction ? Number(value.toPrecision(8)) : (value ?? missing));
}
