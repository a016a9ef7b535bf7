// The guide, on a board: it stops a costly move by showing where it leads, and gives hints.
// A guided race and a lesson share it.
import { gettext } from "../arcade/language.js";
import { directionName, reasonWith } from "./names.js";

const QUIET_MS = 600;
/** @type {Record<string, string>} */
const HINTS = {
  up: gettext("Try up."),
  right: gettext("Try right."),
  down: gettext("Try down."),
  left: gettext("Try left."),
};

/** @typedef {{hint: string, stops: Record<string, {reason: string, pattern: string, marks: number[]}>}} Advice */

export class Guide {
  /** @type {Advice | null} */
  #advice = null;
  /** @type {{direction: string, cells: number[], better: string | null} | null} */
  #stopped = null;
  #lastInputAt = 0;
  #hasStoppedHere = false;

  /**
   * @param {import("./board.js").BoardView} view
   * @param {(reason: string | null) => void} onChange Hears of a stop, and of its end.
   */
  constructor(view, onChange) {
    this.view = view;
    this.onChange = onChange;
  }

  /** @param {Advice | null} advice For the board as it now stands. */
  advise(advice) {
    this.#advice = advice;
    this.#hasStoppedHere = false;
    this.#clear();
  }

  /**
   * If it objects to that move, it shows why, and says so.
   * @param {string} direction
   */
  stops(direction) {
    const objection = this.#advice?.stops[direction];
    if (!objection) return false;
    this.#clear();
    const showsBetter = this.#hasStoppedHere || objection.pattern.includes("{better}");
    const shown = showsBetter ? this.#advice.hint : null;
    this.#stopped = { direction, cells: this.view.cells, better: shown };
    this.#hasStoppedHere = true;
    this.#lastInputAt = performance.now();
    this.view.slide(direction);
    this.view.mark(objection.marks);
    const [played, better] = [direction, this.#advice.hint].map((way) =>
      directionName(this.view.turn.shown(way)),
    );
    this.onChange(reasonWith(objection, { played, better }));
    return true;
  }

  /** No input plays during a stop. A burst is ignored, and one that comes later ends the stop. */
  absorbs() {
    if (!this.#stopped) return false;
    if (performance.now() - this.#lastInputAt > QUIET_MS) this.takeBack();
    this.#lastInputAt = performance.now();
    return true;
  }

  /** An arrow shows a better move, if the reason named it or this was a second stop here. */
  takeBack() {
    const stopped = this.#stopped;
    this.#clear();
    if (!stopped) return;
    this.view.show(stopped.cells);
    this.view.point(stopped.better);
  }

  /** Gives the move that was stopped, which it will not stop again on this board. */
  giveWay() {
    const direction = this.#stopped?.direction;
    this.takeBack();
    this.advise(null);
    return direction;
  }

  /** Draws it, and gives it in words. */
  hint() {
    this.takeBack();
    if (!this.#advice) return "";
    this.view.point(this.#advice.hint);
    return HINTS[this.view.turn.shown(this.#advice.hint)];
  }

  #clear() {
    this.view.point(null);
    this.view.mark([]);
    if (!this.#stopped) return;
    this.#stopped = null;
    this.onChange(null);
  }
}
