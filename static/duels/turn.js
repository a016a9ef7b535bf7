// The eight ways to turn or mirror a board. Only the picture turns: the game never knows.
import { preferences } from "../arcade/storage.js";

const PREFERENCE = "corner";
/** @type {Record<string, number>} */
const STEPS = { up: -4, right: 1, down: 4, left: -1 };
const MIDDLE = 5; // A cell with a neighbour on every side.

export class Turn {
  /**
   * Named for where it puts a Summit's start, which the game has at the bottom left, running right.
   * @param {"top" | "bottom"} edge
   * @param {"left" | "right"} side
   * @param {"row" | "column"} along
   */
  constructor(edge, side, along) {
    this.edge = edge;
    this.side = side;
    this.along = along;
    this.name = `${edge} ${side}, along the ${along}`;
  }

  /**
   * Where one of the game's cells is drawn.
   * @param {number} cell
   */
  cell(cell) {
    const [across, up] = [cell % 4, 3 - Math.floor(cell / 4)];
    const [fromSide, fromEdge] = this.along === "row" ? [across, up] : [up, across];
    const row = this.edge === "top" ? fromEdge : 3 - fromEdge;
    return 4 * row + (this.side === "left" ? fromSide : 3 - fromSide);
  }

  /** @param {number[]} cells */
  cells(cells) {
    const drawn = [...cells];
    for (const [cell, value] of cells.entries()) drawn[this.cell(cell)] = value;
    return drawn;
  }

  /**
   * How one of the game's directions looks on the screen.
   * @param {string} direction
   */
  shown(direction) {
    const step = this.cell(MIDDLE + STEPS[direction]) - this.cell(MIDDLE);
    return Object.keys(STEPS).find((shown) => STEPS[shown] === step);
  }

  /**
   * The game's direction for a key or a swipe.
   * @param {string} shown
   */
  meant(shown) {
    return Object.keys(STEPS).find((direction) => this.shown(direction) === shown);
  }
}

export const TURNS = /** @type {const} */ (["row", "column"]).flatMap((along) => [
  new Turn("bottom", "left", along),
  new Turn("bottom", "right", along),
  new Turn("top", "left", along),
  new Turn("top", "right", along),
]);
export const UNTURNED = TURNS[0];

/**
 * This browser's choice. A classic board starts empty, so it has no corner to choose.
 * @param {string} format
 */
export function turnFor(format) {
  const chosen = format === "summit" && preferences.get(PREFERENCE);
  return TURNS.find((turn) => turn.name === chosen) ?? UNTURNED;
}

/** @param {Turn} turn */
export const rememberTurn = (turn) => preferences.set(PREFERENCE, turn.name);
