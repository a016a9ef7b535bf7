// What a screen reader is told of the player's own board, and the keys that ask it.
import { byId } from "../../arcade/dom.js";
import { gettext, locale } from "../../arcade/language.js";
import { directionName } from "../names.js";
import { describeBoard, describeRow, slide } from "../rules.js";

/** @typedef {import("../board.js").BoardView} BoardView */

/** @param {string} text */
export function say(text) {
  // A screen reader repeats nothing, so the same words twice must differ by a space.
  byId("spoken").textContent = byId("spoken").textContent === text ? `${text}\u00a0` : text;
}

/**
 * Says what a move did to the cells `before` it.
 * @param {Pick<BoardView, "cells" | "columns" | "turn">} view Where it led.
 * @param {number[]} before
 * @param {string} direction
 */
export function sayMove({ cells, columns, turn }, before, direction) {
  const slid = slide(before, direction, columns);
  const cell = cells.findIndex((value, index) => value !== slid.cells[index]);
  const merged = slid.paths.filter((path) => path.merges).map(({ to }) => `${slid.cells[to]}`);
  const tiles = new Intl.ListFormat(locale).format(merged);
  // Translators: The tiles that a move's merges made, as in "Made 8 and 16."
  const merges = merged.length ? [gettext("Made %(tiles)s.", { tiles })] : [];
  const spawn = gettext("New %(tile)s in row %(row)s, column %(column)s.", {
    tile: cells[cell],
    row: Math.floor(turn.cell(cell) / columns) + 1,
    column: (turn.cell(cell) % columns) + 1,
  });
  say([`${directionName(turn.shown(direction))}.`, ...merges, spawn].join(" "));
}

/**
 * For a board that the site moves, which may have gone on by several moves at once.
 * @param {BoardView} view
 * @param {{round: number, cells: number[]}} before
 * @param {{round: number, last_move: string}} after
 */
export function sayMoves(view, before, after) {
  if (after.round === before.round + 1) sayMove(view, before.cells, after.last_move);
  else say(gettext("The board has moved on."));
}

/** @param {string} shown The direction, as it is on the screen. */
export function sayStuck(shown) {
  const words = {
    up: gettext("Nothing moves up."),
    right: gettext("Nothing moves right."),
    down: gettext("Nothing moves down."),
    left: gettext("Nothing moves left."),
  };
  say(Reflect.get(words, shown));
}

/**
 * For `listenForKeys`. The help names the digits, since only they are in the same place on every
 * layout. On a board of more than four rows, 5 and 6 read rows too.
 * @param {() => BoardView} view
 * @param {() => string} score
 * @param {() => string} [other] The other board.
 */
export function readingKeys(view, score, other = () => "") {
  const board = () => describeBoard(view().drawnCells, view().columns);
  /** @type {(number: number, otherwise?: () => string) => () => string} */
  const row =
    (number, otherwise = board) =>
    () =>
      number > view().rows
        ? otherwise()
        : describeRow(view().drawnCells, number - 1, view().columns);
  const readers = {
    ...Object.fromEntries([1, 2, 3, 4, 5].map((number) => [`Digit${number}`, row(number)])),
    ...{ Digit6: row(6, other), Digit7: score, Digit0: board },
    ...{ KeyB: board, KeyO: other, KeyI: score },
  };
  return Object.fromEntries(Object.entries(readers).map(([key, read]) => [key, () => say(read())]));
}
