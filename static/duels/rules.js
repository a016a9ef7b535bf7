// The slide alone, so that tiles move before the server answers. Only the server knows the spawn.
import { gettext, pgettext } from "../arcade/language.js";

export const DIRECTIONS = ["up", "right", "down", "left"];

const ROWS = [0, 4, 8, 12].map((first) => [first, first + 1, first + 2, first + 3]);
const COLUMNS = [0, 1, 2, 3].map((first) => [first, first + 4, first + 8, first + 12]);
const reversed = (lines) => lines.map((line) => [...line].reverse());
// Each line starts at the wall that its tiles slide to.
const LINES = { up: COLUMNS, right: reversed(ROWS), down: reversed(COLUMNS), left: ROWS };

/** The cells after a slide, its gain and each tile's path; or null if nothing moves. */
export function slide(before, direction) {
  const cells = Array(16).fill(0);
  const paths = [];
  let gain = 0;
  for (const line of LINES[direction]) {
    let free = 0;
    let last = null;
    for (const from of line.filter((cell) => before[cell])) {
      const merges = last !== null && cells[last] === before[from];
      const to = merges ? last : line[free++];
      cells[to] += before[from];
      if (merges) gain += cells[to];
      paths.push({ from, to, merges });
      last = merges ? null : to;
    }
  }
  return paths.some(({ from, to }) => from !== to) ? { cells, gain, paths } : null;
}

export function describeRow(cells, row) {
  const tiles = ROWS[row].map((cell) => cells[cell] || pgettext("a cell", "empty"));
  return gettext("Row %(row)s: %(tiles)s.", { row: row + 1, tiles: tiles.join(", ") });
}

export const describeBoard = (cells) => ROWS.map((_, row) => describeRow(cells, row)).join(" ");
