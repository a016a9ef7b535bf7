// Asks the site's engine about a position.
import { get } from "../arcade/api.js";
import { codeOf } from "./code.js";

/**
 * @typedef {{chance: ?number, points: ?number, reason: ?string, marks: number[]}} Move
 * @typedef {object} Analysis
 * @property {string | null} best
 * @property {number} goal
 * @property {boolean} is_beyond
 * @property {Record<string, Move>} moves
 */

const MOST_KEPT = 500;

/** @type {Map<string, Promise<Analysis>>} */
const kept = new Map();

/** @type {(code: string) => Promise<Analysis>} */
export const askAbout = (code) => get(`/api/v1/analysis?board=${encodeURIComponent(code)}`);

/** An answer is kept, so stepping back asks nothing. @param {number[]} cells */
export function analyse(cells) {
  const code = codeOf(cells);
  if (!kept.has(code)) {
    if (kept.size >= MOST_KEPT) kept.delete(kept.keys().next().value);
    kept.set(code, askAbout(code));
    kept.get(code).catch(() => kept.delete(code));
  }
  return kept.get(code);
}
