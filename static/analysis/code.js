// A board code, as duels/game/rules/verse.py has it: each cell's exponent, in base 36.
import { gettext } from "../arcade/language.js";

/** Every tile that 4×4 can have, after 0 for an empty cell. */
export const TILES = Array.from({ length: 18 }, (_, exponent) => exponent && 2 ** exponent);

const IN_AN_ADDRESS = /(?:2048verse\.com\/p\/|[?&]board=)(\w*)/i;

/** @param {number[]} cells */
export const codeOf = (cells) => cells.map((tile) => Math.log2(tile || 1).toString(36)).join("");

/** @param {number[]} cells */
export const addressOf = (cells) => `/analysis?board=${codeOf(cells)}`;

/** What should be a code, out of any address that holds it. @param {string} text */
export const codeIn = (text) => text.match(IN_AN_ADDRESS)?.[1] ?? text.trim();

/**
 * The board in a code, in an address, or in 16 tiles that are written out. Null if there is none.
 * @param {string} text
 */
export function cellsIn(text) {
  const code = codeIn(text);
  const cells = /^[0-9a-h]{16}$/i.test(code)
    ? [...code].map((digit) => TILES[Number.parseInt(digit, 36)])
    : (text.match(/\d+/g) ?? []).map(Number);
  const isBoard = cells.length === 16 && cells.every((tile) => TILES.includes(tile));
  return isBoard && cells.some(Boolean) ? cells : null;
}

/**
 * What is wrong with tiles that are written out. Empty if the text is no such list.
 * @param {string} text
 */
export function faultInTiles(text) {
  const numbers = (text.match(/\d+/g) ?? []).map(Number);
  if (numbers.length < 4 || /[a-z]/i.test(text)) return "";
  const stray = numbers.find((number) => !TILES.includes(number));
  if (stray !== undefined) return gettext("%(number)s is not a tile.", { number: stray });
  const found = numbers.length;
  if (found === 16) return gettext("This board has no tiles.");
  return gettext("A board needs 16 numbers, with 0 for an empty cell. This has %(found)s.", {
    found,
  });
}
