// The moves that have been tried from a position, and how far along them the board stands.
import { countOf, Line, MOVE_LENGTH, moveAt } from "../casual/record.js";

/** @typedef {{start: number[], moves: string, round: number}} Saved */

export class Variation {
  #line;

  /** @param {Pick<Saved, "start"> & Partial<Saved>} saved */
  constructor({ start, moves = "", round = 0 }) {
    this.start = start;
    this.moves = moves;
    this.#line = new Line({ columns: 4, start });
    this.goTo(round);
  }

  get cells() {
    return this.#line.position.cells;
  }

  get round() {
    return countOf(this.#line.moves);
  }

  get length() {
    return countOf(this.moves);
  }

  get isBlocked() {
    return this.#line.isBlocked;
  }

  /** The direction that led here, and the new tile's cell and value. */
  get lastMove() {
    return this.round ? moveAt(this.moves, this.round - 1) : null;
  }

  /** @returns {Saved} */
  get saved() {
    return { start: this.start, moves: this.moves, round: this.round };
  }

  /** @param {number} round */
  goTo(round) {
    this.#line.follow(this.moves.slice(0, MOVE_LENGTH * Math.max(round, 0)));
  }

  /** With a random tile, in place of any later moves. False if nothing moves. @param {string} direction */
  play(direction) {
    const drawn = this.#line.draw(direction);
    if (drawn) this.#become(this.#line.moves + drawn);
    return Boolean(drawn);
  }

  /**
   * Has the last move's new tile land elsewhere, or as another value.
   * @param {number} cell
   * @param {number} value
   */
  land(cell, value) {
    this.#become(`${this.#line.moves.slice(0, 1 - MOVE_LENGTH)}${cell.toString(36)}${value}`);
  }

  /** @param {string} moves */
  #become(moves) {
    this.moves = moves;
    this.#line.follow(moves);
  }
}
