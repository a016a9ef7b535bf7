// Both boards, and the controls that move through them. Nothing here asks the server.
import { byId, formatNumber } from "../arcade/dom.js";
import { BoardView } from "../duels/board.js";
import { slide } from "../duels/rules.js";
import { ARROWS } from "./parts.js";

const FASTEST_ANIMATED = 6; // Moves a second.
const ENDINGS = { blocked: "blocked", move_cap: "finished", resigned: "resigned", expired: "timed out" };

function positionsOf(start, moves) {
  const positions = [{ cells: start, score: 0 }];
  for (const [direction, cell, value] of moves) {
    const before = positions.at(-1);
    const { cells, gain } = slide(before.cells, direction);
    cells[cell] = value;
    positions.push({ cells, score: before.score + gain, direction, gain });
  }
  return positions;
}

/** `round` is the number of moves played. It sends "change" when that does, and on a pause. */
export class Playback extends EventTarget {
  round = null;
  #frame = null;

  constructor({ summary, timeline }, names) {
    super();
    this.seats = summary.seats;
    this.positions = timeline.moves.map((moves) => positionsOf(timeline.start, moves));
    this.length = Math.max(...timeline.moves.map((moves) => moves.length));
    this.boards = names.map((name, seat) => new BoardView(byId(`board-${seat}`), name));
    byId("scrubber").max = this.length;
    byId("scrubber").oninput = ({ target }) => this.jumpTo(Number(target.value));
    byId("play").onclick = () => this.toggle();
    byId("back").onclick = () => this.jumpTo(this.round - 1);
    byId("forward").onclick = () => this.jumpTo(this.round + 1);
    byId("transport").inert = false;
    document.addEventListener("keydown", (event) => this.#onKey(event));
  }

  get isPlaying() {
    return this.#frame !== null;
  }

  /** A seat's position in a round. One that has stopped stays where it was. */
  at(seat, round) {
    return this.positions[seat][round] ?? this.positions[seat].at(-1);
  }

  jumpTo(round) {
    this.#stop();
    this.#show(round, true);
  }

  toggle() {
    if (this.isPlaying) return this.jumpTo(this.round);
    if (this.round === this.length) this.#show(0);
    byId("play").ariaLabel = "Pause";
    let [owed, last] = [0, performance.now()];
    const advance = (now) => {
      const speed = Number(byId("speed").value);
      owed += (Math.min(now - last, 250) * speed) / 1000; // A hidden tab does not run on.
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
    byId("play").ariaLabel = "Play";
  }

  #show(wanted, mayAnimate = false) {
    const round = Math.max(0, Math.min(wanted, this.length));
    const animated = mayAnimate && round - 1 === this.round;
    this.round = round;
    this.boards.forEach((board, seat) => {
      const { cells, score, direction } = this.at(seat, round);
      if (animated && this.positions[seat][round]) board.move(direction, cells);
      else board.show(cells);
      byId(`score-${seat}`).textContent = formatNumber(score);
      byId(`last-${seat}`).textContent = this.#lastMove(seat);
    });
    const caption = `${formatNumber(round)} / ${formatNumber(this.length)}`;
    const scores = [0, 1].map((seat) => this.at(seat, round).score).join(" to ");
    byId("caption").textContent = caption;
    byId("scrubber").value = round;
    byId("scrubber").ariaValueText = `After move ${round} of ${this.length}, ${scores}`;
    this.dispatchEvent(new Event("change"));
  }

  #lastMove(seat) {
    const { moves, status } = this.seats[seat];
    if (this.round >= moves && ENDINGS[status]) return ENDINGS[status];
    const { direction, gain } = this.positions[seat][this.round] ?? {};
    return direction ? `${ARROWS[direction]}${gain ? ` +${formatNumber(gain)}` : ""}` : "";
  }

  #onKey(event) {
    const isShortcut = event.altKey || event.ctrlKey || event.metaKey;
    if (isShortcut || event.target.closest("dialog, select, pre, input:not([type=range])")) return;
    const step = event.shiftKey ? 10 : 1;
    const targets = { ArrowLeft: this.round - step, ArrowRight: this.round + step, Home: 0, End: this.length };
    if (event.key in targets) this.jumpTo(targets[event.key]);
    else if (event.key === " " && !event.target.closest("button, summary")) this.toggle();
    else return;
    event.preventDefault();
  }
}
