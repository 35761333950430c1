// What the cells of OpenDocument's workbooks mean, as JSON values.
import { clockJson, durationJson, numberJson, percentJson, textJson } from "./values.ts";
import { isTrue } from "./xml.ts";

/** `period` is as in ISO 8601: `PT25H30M00S`. Only what a cell shows tells a clock from a total. */
function timeJson(period: string, shown: string): string {
  const parts = /^(-?)P(?:(\d+)D)?T?(?:(\d+)H)?(?:(\d+)M)?(?:(\d+(?:\.\d+)?)S)?$/.exec(period);
  const [days = 0, hours = 0, minutes = 0, seconds = 0] =
    parts?.slice(2).map((part) => Number(part ?? 0)) ?? [];
  const milliseconds = (((days * 24 + hours) * 60 + minutes) * 60 + seconds) * 1000;
  if (!parts || !Number.isFinite(milliseconds)) return textJson(shown);
  if (parts[1]) return durationJson(-milliseconds);
  return Number.parseInt(shown, 10) < 24 ? clockJson(milliseconds) : durationJson(milliseconds);
}

/** Whether a whole number shows as a code: `00117`, `012-3456`. */
function isPadded(value: string, shown: string): boolean {
  return /^(0\d|\d+-\d)[\d-]*$/.test(shown) && Number(shown.replaceAll("-", "")) === Number(value);
}

/** A cell as JSON, from the text that it shows and its attributes. An empty cell gives "". */
export function cellJson(shown: string, type: string | undefined, value = shown): string {
  switch (type) {
    case "float":
    case "currency":
      return isPadded(value, shown) ? textJson(shown) : numberJson(value);
    case "percentage":
      return percentJson(value);
    case "date":
      return textJson(value.replace(/T00:00:00$/, ""));
    case "time":
      return timeJson(value, shown);
    case "boolean":
      return String(isTrue(value));
    default:
      return textJson(shown || value);
  }
}
