// Sets up a position. A ring goes from cell to cell, so that each tile takes one tap.
import { byId, element } from "../arcade/dom.js";
import { pgettext } from "../arcade/language.js";
import { say } from "../duels/play/speech.js";
import { describeCell } from "./cells.js";
import { TILES } from "./code.js";

/** @type {Record<string, number>} */
const STEPS = { up: -4, right: 1, down: 4, left: -1 };
const LAST = 15;

/** @param {string} digits */
const tileBeginning = (digits) => TILES.find((tile) => `${tile}`.startsWith(digits));

export class Editor {
  /** @type {number[]} */
  cells = Array(16).fill(0);
  ringed = 0;
  #typed = "";

  /** @param {() => void} changed */
  constructor(changed) {
    this.changed = changed;
    const keys = TILES.map((tile) => {
      const face = element("span", {}, tile || pgettext("a cell", "empty"));
      const key = element("button", { className: "tile", onclick: () => this.#put(tile) }, face);
      key.dataset.value = tile;
      return key;
    });
    byId("palette").replaceChildren(...keys);
  }

  /** @param {number[]} cells */
  begin(cells) {
    this.cells = [...cells];
    this.ring(0);
  }

  /** @param {number} cell */
  ring(cell) {
    this.ringed = Math.max(0, Math.min(cell, LAST));
    this.#typed = "";
    this.changed();
  }

  /** @param {string} direction */
  step(direction) {
    const cell = this.ringed + STEPS[direction];
    if (cell >= 0 && cell <= LAST) this.ring(cell);
    say(describeCell(this.cells, this.ringed));
  }

  /** Whether it had a use for the key. @param {string} key */
  press(key) {
    if (/^\d$/.test(key)) this.#type(key);
    else if (key === " ") this.step("right");
    else if (key === "Backspace" || key === "Delete") {
      if (key === "Backspace" && !this.cells[this.ringed]) this.ring(this.ringed - 1);
      this.#set(0);
      this.ring(this.ringed);
    } else return false;
    return true;
  }

  /** @param {number} tile */
  #put(tile) {
    this.#set(tile);
    this.ring(this.ringed + 1);
  }

  /** "5" is enough for 512. A digit that cannot go on a tile begins the next. @param {string} digit */
  #type(digit) {
    if (tileBeginning(this.#typed + digit) === undefined) {
      if (tileBeginning(digit) === undefined) return;
      this.ring(this.ringed + 1);
    }
    this.#typed += digit;
    this.#set(tileBeginning(this.#typed));
    this.changed();
  }

  /** @param {number} tile */
  #set(tile) {
    this.cells[this.ringed] = tile;
    say(describeCell(this.cells, this.ringed));
  }
}
