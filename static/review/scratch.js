// A board to try a position on. Its tiles are random, and nothing played here is kept.
import { byId } from "../arcade/dom.js";
import { boundTo } from "../arcade/keys.js";
import { gettext } from "../arcade/language.js";
import { BoardView } from "../duels/board.js";
import { DIRECTION_KEYS, listenForButtons, listenForSwipes } from "../duels/play/input.js";
import { DIRECTIONS, slide } from "../duels/rules.js";

export class Scratch {
  #movesMade = null; // Null while the board is only on show.

  /** `onMove` is given the direction, how many moves that makes, and whether the board is blocked. */
  constructor(onMove) {
    Object.assign(this, { onMove, area: byId("scratch") });
    this.board = new BoardView(byId("scratch-board"), gettext("A board to try moves on"));
    const move = (shown) => this.#move(this.board.turn.meant(shown));
    listenForButtons(byId("scratch-pad"), move);
    listenForSwipes(byId("scratch-board"), move);
    this.area.onkeydown = (event) => {
      const direction = boundTo(event, DIRECTION_KEYS);
      if (this.#movesMade === null || !direction) return;
      event.preventDefault();
      event.stopPropagation(); // Elsewhere on the page, the arrows step through the replay.
      if (!event.repeat) move(direction);
    };
  }

  show(cells, { playable }) {
    this.#movesMade = playable ? 0 : null;
    this.board.show(cells);
    this.area.classList.toggle("playable", playable);
    this.area.tabIndex = playable ? 0 : -1;
    byId("scratch-pad").hidden = !playable;
    if (playable) this.area.focus();
  }

  #move(direction) {
    if (this.#movesMade === null) return;
    const slid = this.board.slide(direction);
    if (!slid) return this.board.bump(direction);
    const cells = [...slid.cells];
    const empty = [...cells.keys()].filter((cell) => !cells[cell]);
    cells[empty[Math.floor(Math.random() * empty.length)]] = Math.random() < 0.9 ? 2 : 4;
    this.board.show(cells);
    this.onMove(direction, ++this.#movesMade, DIRECTIONS.every((way) => !slide(cells, way)));
  }
}
