// The board with the engine beside it: play a move, try one, place its tile, or let the engine play.
import { Refusal } from "../arcade/api.js";
import { byId, write } from "../arcade/dom.js";
import { gettext, pgettext } from "../arcade/language.js";
import { later, pause } from "../arcade/visit.js";
import { cueSlide } from "../duels/play/effects.js";
import { say, sayMove, sayStuck } from "../duels/play/speech.js";
import { slide } from "../duels/rules.js";
import { noteMove } from "./address.js";
import { Advice } from "./advice.js";
import { describeCell } from "./cells.js";
import { analyse } from "./engine.js";

/** @typedef {import("./variation.js").Variation} Variation */

const AUTOPLAY_MS = 220;
const RETRY_MS = 3000;

export class Study {
  /** @type {Variation | null} */
  variation = null;
  /** @type {string | null} A move whose slide is on show, before its new tile. */
  #tried = null;
  /** @type {import("./engine.js").Analysis | null} */
  #analysis = null;
  /** What was wrong with the move that the player has just made. */
  #remark = "";
  #isAutoplaying = false;
  /** Counts what has been shown, so that a late answer is known for one. */
  #showing = 0;
  /** @type {Promise<unknown>} The request that is on its way. */
  #asking = Promise.resolve();

  /**
   * @param {import("../duels/board.js").BoardView} view
   * @param {import("./cells.js").CellButtons} buttons
   */
  constructor(view, buttons) {
    this.view = view;
    this.buttons = buttons;
    this.advice = new Advice((direction) => this.#try(direction));
  }

  /** @param {Variation} variation */
  open(variation) {
    this.variation = variation;
    this.#settle();
  }

  /** Gives the board up to the editor. */
  close() {
    this.#isAutoplaying = false;
    this.#showing++;
    this.view.point(null);
    this.view.mark([]);
  }

  /** @param {string} direction */
  move(direction) {
    const reason = this.#analysis?.moves[direction]?.reason;
    if (!this.#play(direction)) return;
    this.#settle(reason ?? "");
  }

  /** The move that is being tried, or else the best. */
  async playMove() {
    if (this.#tried) return this.move(this.#tried);
    const showing = this.#showing;
    const analysis = await this.#ask(showing);
    if (showing === this.#showing && analysis) this.move(analysis.best);
  }

  toggleAutoplay() {
    this.#isAutoplaying = !this.#isAutoplaying;
    this.#tried = null;
    this.#remark = "";
    say("");
    this.#show();
  }

  stopAutoplay() {
    if (this.#isAutoplaying) this.toggleAutoplay();
  }

  /** @param {1 | -1} by */
  step(by) {
    if (!this.#tried || by > 0) this.variation.goTo(this.variation.round + by);
    const { round } = this.variation;
    say(round ? gettext("Move %(move)s", { move: round }) : gettext("The start."));
    this.#settle();
  }

  /** Puts the new tile in this cell, or changes its value if it is there. @param {number} cell */
  land(cell) {
    const [, landed, value] = this.#tried ? [] : this.variation.lastMove;
    if (this.#tried) this.variation.play(this.#tried);
    this.variation.land(cell, cell === landed && value === 2 ? 4 : 2);
    say(describeCell(this.variation.cells, cell));
    this.#settle();
  }

  /** @param {string} direction */
  #try(direction) {
    this.#tried = direction === this.#tried ? null : direction;
    this.#isAutoplaying = false;
    this.view.show(this.variation.cells);
    if (this.#tried) this.view.slide(direction);
    say("");
    this.#show();
  }

  /** @param {string} direction */
  #play(direction) {
    const { view, variation } = this;
    const before = variation.cells;
    if (!variation.play(direction)) {
      view.bump(direction);
      sayStuck(direction);
      return false;
    }
    if (direction !== this.#tried) {
      view.show(before);
      cueSlide(view.slide(direction).gain);
    }
    view.show(variation.cells);
    sayMove(view, before, direction);
    return true;
  }

  /** After anything that the player does to the position. */
  #settle(remark = "") {
    this.#tried = null;
    this.#isAutoplaying = false;
    this.#remark = remark;
    this.#show();
  }

  async #show() {
    const showing = ++this.#showing;
    const { variation, view } = this;
    const tried = this.#tried;
    this.#analysis = null;
    this.#isAutoplaying &&= !variation.isBlocked;
    this.#draw();
    noteMove(variation);
    const paced = pause(AUTOPLAY_MS);
    const analysis = await this.#ask(showing);
    if (showing !== this.#showing) return;
    if (analysis) {
      this.#analysis = analysis;
      this.advice.show(analysis, tried, this.#note());
      if (tried) view.mark(analysis.moves[tried].marks);
      else view.point(analysis.best);
    } else if (variation.isBlocked) this.advice.showBlocked();
    if (!this.#isAutoplaying) {
      // After what was said of the move, which this must not cut short.
      byId("spoken").append(` ${byId("verdict").textContent}`);
      return;
    }
    await paced;
    if (showing !== this.#showing) return;
    view.slide(analysis.best);
    variation.play(analysis.best);
    this.#show();
  }

  /**
   * One at a time, so that quick moves ask only about where they end. Null without an answer.
   * @param {number} showing
   */
  async #ask(showing) {
    await this.#asking;
    if (showing !== this.#showing || this.variation.isBlocked) return null;
    const answer = analyse(this.variation.cells);
    this.#asking = answer.catch((error) => showing === this.#showing && this.#fail(error, showing));
    return answer.catch(/** @returns {null} */ () => null);
  }

  /**
   * @param {unknown} error
   * @param {number} showing
   */
  #fail(error, showing) {
    this.#isAutoplaying = false;
    this.#draw();
    this.advice.showTrouble(error);
    byId("play-move").toggleAttribute("disabled", !this.#tried);
    byId("autoplay").toggleAttribute("disabled", true);
    const mayPass = !(error instanceof Refusal) || Reflect.get(error, "status") >= 429;
    if (mayPass) later(() => this.#retry(showing), RETRY_MS);
  }

  /** In silence, until there is something new to say. @param {number} showing */
  async #retry(showing) {
    if (showing !== this.#showing) return;
    if (document.hidden) later(() => this.#retry(showing), RETRY_MS);
    else if ((await this.#ask(showing)) && showing === this.#showing) this.#show();
  }

  #draw() {
    const { variation, view } = this;
    const tried = this.#tried;
    const cells = tried ? slide(variation.cells, tried).cells : variation.cells;
    const landed = tried || this.#isAutoplaying ? null : (variation.lastMove?.[1] ?? null);
    const mayLand = Boolean(tried) || landed !== null;
    view.show(cells);
    view.mark([]);
    view.point(null);
    this.buttons.show(cells, landed, (cell) => mayLand && (!cells[cell] || cell === landed));
    this.advice.showBoards(variation.cells, tried);
    byId("analysis").classList.toggle("trying", Boolean(tried));
    byId("back").toggleAttribute("disabled", !variation.round && !tried);
    byId("forward").toggleAttribute("disabled", variation.round === variation.length);
    for (const id of ["play-move", "autoplay"]) {
      byId(id).toggleAttribute("disabled", variation.isBlocked);
    }
    write("play-move", tried ? gettext("Play this move") : gettext("Play best move"));
    const stop = pgettext("replay control", "Pause");
    write("autoplay", this.#isAutoplaying ? stop : gettext("Autoplay"));
    // Or the focus would leave the game, and a screen reader would take the arrows back.
    if (document.activeElement?.matches("#analysis :is(:disabled, [inert])")) {
      byId("analysis").focus({ preventScroll: true, focusVisible: false });
    }
  }

  #note() {
    const { round } = this.variation;
    if (this.#isAutoplaying) return gettext("Move %(move)s", { move: round });
    if (this.#remark) return this.#remark;
    return round
      ? gettext("Tap an empty cell to put the new tile there, and again for a 4.")
      : gettext("Swipe to play on, or tap a move to try it.");
  }
}
