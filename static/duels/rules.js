// The slide alone, on a board of any size. Whoever draws the new tile adds it.
import { gettext, pgettext } from "../arcade/language.js";

export const DIRECTIONS = ["up", "right", "down", "left"];

const LINES = new Map();

// Each line starts at the wall that its tiles slide to.
function linesOf(count, columns) {
  const size = 100 * count + columns;
  if (!LINES.has(size)) {
    const run = (length, first, step) => Array.from({ length }, (_, index) => first + index * step);
    const left = run(count / columns, 0, columns).map((first) => run(columns, first, 1));
    const up = run(columns, 0, 1).map((first) => run(count / columns, first, columns));
    const reversed = (lines) => lines.map((line) => [...line].reverse());
    LINES.set(size, { up, right: reversed(left), down: reversed(up), left });
  }
  return LINES.get(size);
}

/** The cells after a slide, its gain and each tile's path; or null if nothing moves. */
export function slide(before, direction, columns = 4) {
  const cells = Array(before.length).fill(0);
  const paths = [];
  let gain = 0;
  for (const line of linesOf(before.length, columns)[direction]) {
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

export function describeRow(cells, row, columns = 4) {
  const tiles = cells.slice(row * columns, (row + 1) * columns).map((tile) => tile || pgettext("a cell", "empty"));
  return gettext("Row %(row)s: %(tiles)s.", { row: row + 1, tiles: tiles.join(", ") });
}

export const describeBoard = (cells, columns = 4) => Array.from({ length: cells.length / columns }, (_, row) => describeRow(cells, row, columns)).join(" ");
