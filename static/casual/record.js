// A game record, as duels/game/rules/records.py has it: a size, the starting tiles, and its moves as
// text. A move is its direction's first letter, the new tile's cell in base 36, and its value.
import { DIRECTIONS, slide } from "../duels/rules.js";

export const MOVE_LENGTH = 3;
const CHANCE_OF_A_FOUR = 0.1;
const MOVES_A_LANDMARK = 64;
const BY_LETTER = Object.fromEntries(DIRECTIONS.map((direction) => [direction[0], direction]));

/** @typedef {{rows: number, columns: number}} Size */
/** @typedef {{cells: number[], score: number}} Position */

/** @param {string} moves */
export const countOf = (moves) => moves.length / MOVE_LENGTH;

/** @type {(moves: string, round: number) => [direction: string, cell: number, value: number]} */
export function moveAt(moves, round) {
  const at = MOVE_LENGTH * round;
  return [BY_LETTER[moves[at]], Number.parseInt(moves[at + 1], 36), Number(moves[at + 2])];
}

/** @type {(one: string, other: string) => number} How many moves both begin with. */
export function sharedBy(one, other) {
  const shorter = Math.min(one.length, other.length);
  let at = one.slice(0, shorter) === other.slice(0, shorter) ? shorter : 0;
  while (at < shorter && one[at] === other[at]) at++;
  return Math.floor(at / MOVE_LENGTH);
}

/** @type {(cells: number[], random: () => number) => [cell: number, value: number]} */
function drawTile(cells, random) {
  const free = [...cells.keys()].filter((cell) => !cells[cell]);
  return [free[Math.floor(random() * free.length)], random() < CHANCE_OF_A_FOUR ? 4 : 2];
}

/** @type {(size: Size, random?: () => number) => number[]} */
export function drawStart({ rows, columns }, random = Math.random) {
  const cells = Array(rows * columns).fill(0);
  for (let count = 0; count < 2; count++) {
    const [cell, value] = drawTile(cells, random);
    cells[cell] = value;
  }
  return cells;
}

/** Where a record's moves lead. It keeps landmarks, so going back costs the same in any game. */
export class Line {
  moves = "";

  /** @param {{columns: number, start: number[]}} record */
  constructor({ columns, start }) {
    this.columns = columns;
    /** @type {Position} */
    this.position = { cells: start, score: 0 };
    this.landmarks = [this.position];
  }

  get isBlocked() {
    return !DIRECTIONS.some((direction) => slide(this.position.cells, direction, this.columns));
  }

  /**
   * The text of a move from here, with a new tile drawn for it. Null if nothing would move.
   * @param {string} direction
   */
  draw(direction, random = Math.random) {
    const slid = slide(this.position.cells, direction, this.columns);
    if (!slid) return null;
    const [cell, value] = drawTile(slid.cells, random);
    return `${direction[0]}${cell.toString(36)}${value}`;
  }

  /** @param {string} moves */
  follow(moves) {
    let round = sharedBy(this.moves, moves);
    if (round < countOf(this.moves)) {
      this.landmarks.length = 1 + Math.floor(round / MOVES_A_LANDMARK);
      this.position = this.landmarks.at(-1);
      round -= round % MOVES_A_LANDMARK;
    }
    while (round < countOf(moves)) {
      const [direction, cell, value] = moveAt(moves, round++);
      const { cells, gain } = slide(this.position.cells, direction, this.columns);
      cells[cell] = value;
      this.position = { cells, score: this.position.score + gain };
      if (round % MOVES_A_LANDMARK === 0) this.landmarks.push(this.position);
    }
    this.moves = moves;
  }
}
