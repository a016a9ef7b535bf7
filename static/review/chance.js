import { locale } from "../arcade/language.js";

/** An estimate is never shown as a certainty. @param {number} chance */
export function chanceInWords(chance) {
  const percent = Math.round(100 * chance);
  const shown = Math.min(Math.max(percent, 1), 99);
  const sign = percent === shown ? "" : percent > shown ? ">" : "<";
  return sign + (shown / 100).toLocaleString(locale, { style: "percent" });
}
