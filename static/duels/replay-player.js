// Steps boards through their moves, for a duel's replay and a solo game's. It asks no server.
import { byId } from "../arcade/dom.js";
import { boundTo } from "../arcade/keys.js";
import { pgettext } from "../arcade/language.js";
import { listen, onLeaving } from "../arcade/visit.js";
import { slide } from "./rules.js";

/** @typedef {[direction: string, spawnCell: number, spawnValue: number]} Move */
/** @typedef {{cells: number[], score: number, direction?: string, gain?: number}} Position */
/** @typedef {import("./board.js").BoardView} BoardView */

const FASTEST_ANIMATED = 6; // Moves a second.
const LONGEST_FRAME_MS = 250; // So that a hidden tab does not run on.

/** @param {string} id */
const field = (id) => /** @type {HTMLInputElement} */ (byId(id));

/**
 * Works the page's `scrubber`, `play`, `back`, `forward` and `speed`. `round` is the number of
 * moves played. It sends "change" when that does, and on a pause.
 */
export class ReplayPlayer extends EventTarget {
  /** @type {number | null} */
  round = null;
  length = 0;
  /** @type {number | null} */
  #frame = null;

  /**
   * @param {BoardView[]} boards
   * @param {number[]} start
   */
  constructor(boards, start) {
    super();
    this.boards = boards;
    /** @type {Position[][]} */
    this.positions = boards.map(() => [{ cells: start, score: 0 }]);
    field("scrubber").oninput = () => this.jumpTo(Number(field("scrubber").value));
    byId("play").onclick = () => this.toggle();
    byId("back").onclick = () => this.jumpTo(this.round - 1);
    byId("forward").onclick = () => this.jumpTo(this.round + 1);
    listen(document, "keydown", (event) => this.#onKey(/** @type {KeyboardEvent} */ (event)));
    onLeaving(() => cancelAnimationFrame(this.#frame));
  }

  get isPlaying() {
    return this.#frame !== null;
  }

  /**
   * Whoever is at the end is kept there, and so follows a game that is still being played.
   * @param {number} seat
   * @param {Move[]} moves
   */
  addMoves(seat, moves) {
    const positions = this.positions[seat];
    for (const [direction, cell, value] of moves) {
      const before = positions.at(-1);
      const { cells, gain } = slide(before.cells, direction, this.boards[seat].columns);
      cells[cell] = value;
      positions.push({ cells, score: before.score + gain, direction, gain });
    }
    const wasAtEnd = this.round === this.length;
    this.length = Math.max(this.length, positions.length - 1);
    field("scrubber").max = String(this.length);
    if (this.round !== null) this.#show(wasAtEnd ? this.length : this.round, true);
  }

  /**
   * A seat's position in a round. One that has stopped stays where it was.
   * @param {number} seat
   * @param {number} round
   */
  at(seat, round) {
    return this.positions[seat][round] ?? this.positions[seat].at(-1);
  }

  /** @param {number} round */
  jumpTo(round) {
    this.#stop();
    this.#show(round, true);
  }

  toggle() {
    if (this.isPlaying) return this.jumpTo(this.round);
    if (this.round === this.length) this.#show(0, false);
    this.#label(true);
    let [owed, last] = [0, performance.now()];
    /** @param {number} now */
    const advance = (now) => {
      const speed = Number(field("speed").value);
      owed += (Math.min(now - last, LONGEST_FRAME_MS) * speed) / 1000;
      last = now;
      this.#frame = requestAnimationFrame(advance);
      if (owed < 1) return;
      const round = this.round + Math.floor(owed);
      owed %= 1;
      if (round >= this.length) this.#stop();
      this.#show(round, speed <= FASTEST_ANIMATED);
    };
    this.#frame = requestAnimationFrame(advance);
  }

  #stop() {
    cancelAnimationFrame(this.#frame);
    this.#frame = null;
    this.#label(false);
  }

  /** @param {boolean} isPlaying */
  #label(isPlaying) {
    const button = byId("play");
    const label = isPlaying
      ? pgettext("replay control", "Pause")
      : pgettext("replay control", "Play");
    button.classList.toggle("playing", isPlaying);
    if (button.textContent) button.textContent = label;
    else button.ariaLabel = label;
  }

  /**
   * @param {number} wanted
   * @param {boolean} mayAnimate
   */
  #show(wanted, mayAnimate) {
    const round = Math.max(0, Math.min(wanted, this.length));
    const animated = mayAnimate && round - 1 === this.round;
    this.round = round;
    this.boards.forEach((board, seat) => {
      const { cells, direction } = this.at(seat, round);
      if (animated && this.positions[seat][round]) board.move(direction, cells);
      else board.show(cells);
    });
    field("scrubber").value = String(round);
    this.dispatchEvent(new Event("change"));
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const target = /** @type {Element} */ (event.target);
    if (target.closest("dialog, select, pre, input:not([type=range])")) return;
    const step = event.shiftKey ? 10 : 1;
    const round = boundTo(event, {
      ArrowLeft: this.round - step,
      ArrowRight: this.round + step,
      Home: 0,
      End: this.length,
    });
    if (round !== undefined) this.jumpTo(round);
    else if (boundTo(event, { Space: true }) && !target.closest("button, summary")) this.toggle();
    else return;
    event.preventDefault();
  }
}
