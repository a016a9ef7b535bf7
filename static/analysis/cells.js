// Buttons over the board's cells, for setting up a position and for placing a new tile.
import { element } from "../arcade/dom.js";
import { gettext, pgettext } from "../arcade/language.js";

/** @type {(cells: number[], cell: number) => string} */
export const describeCell = (cells, cell) =>
  gettext("Row %(row)s, column %(column)s: %(tile)s", {
    row: Math.floor(cell / 4) + 1,
    column: (cell % 4) + 1,
    tile: cells[cell] || pgettext("a cell", "empty"),
  });

export class CellButtons {
  /**
   * @param {HTMLElement} root
   * @param {(cell: number) => void} choose
   */
  constructor(root, choose) {
    /** @type {HTMLElement[]} Not `<button>`s, on which no swipe may begin. */
    this.buttons = Array.from({ length: 16 }, (_, cell) => {
      const button = element("div", { role: "button" });
      button.onclick = () => choose(cell);
      button.onkeydown = (/** @type {KeyboardEvent} */ event) => {
        if (event.key !== "Enter" && event.key !== " ") return;
        event.preventDefault();
        choose(cell);
      };
      return button;
    });
    root.replaceChildren(...this.buttons);
  }

  /**
   * @param {number[]} cells
   * @param {number | null} ringed
   * @param {(cell: number) => boolean} isOffered
   */
  show(cells, ringed, isOffered) {
    for (const [cell, button] of this.buttons.entries()) {
      button.ariaLabel = describeCell(cells, cell);
      button.ariaCurrent = cell === ringed ? "true" : null;
      button.inert = !isOffered(cell);
      button.tabIndex = 0;
    }
  }
}
