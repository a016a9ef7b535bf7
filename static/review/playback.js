// The boards, and the controls that move through them. Nothing here asks the server.
import { byId, formatNumber } from "../arcade/dom.js";
import { gettext, ngettext, pgettext } from "../arcade/language.js";
import { BoardView } from "../duels/board.js";
import { ReplayPlayer } from "../duels/replay-player.js";
import { turnFor } from "../duels/turn.js";
import { ARROWS } from "./parts.js";

const ENDINGS = {
  blocked: pgettext("how a board ended", "game over"),
  move_cap: pgettext("how a board ended", "finished"),
  resigned: pgettext("how a board ended", "resigned"),
  expired: pgettext("how a board ended", "timed out"),
  out_of_time: pgettext("how a board ended", "out of time"),
  stopped: pgettext("how a board ended", "stopped"),
};

export class Playback extends ReplayPlayer {
  constructor({ summary, timeline }, names) {
    const turn = turnFor(summary.format);
    super(names.map((name, seat) => new BoardView(byId(`board-${seat}`), name, turn)), timeline.start);
    this.turn = turn;
    this.seats = summary.seats;
    // A model that `bench` measures resigns only by giving up.
    const mayFinish = summary.format === "endless" && summary.seats[0].source !== "scripted";
    this.endings = mayFinish ? { ...ENDINGS, resigned: ENDINGS.move_cap } : ENDINGS;
    timeline.moves.forEach((moves, seat) => this.addMoves(seat, moves));
    this.addEventListener("change", () => this.#describe(this.round));
    byId("transport").inert = false;
  }

  #describe(round) {
    this.seats.forEach((_, seat) => {
      const { score } = this.at(seat, round);
      byId(`score-${seat}`).textContent = formatNumber(score);
      byId(`last-${seat}`).textContent = this.#lastMove(seat);
    });
    const caption = `${formatNumber(round)} / ${formatNumber(this.length)}`;
    const [ours, theirs] = this.seats.map((_, seat) => this.at(seat, round).score);
    const scores = theirs === undefined ? ours : gettext("%(ours)s to %(theirs)s", { ours, theirs });
    byId("caption").textContent = caption;
    byId("scrubber").ariaValueText = gettext("After move %(move)s of %(moves)s, %(scores)s", { move: round, moves: this.length, scores });
  }

  #lastMove(seat) {
    const { moves, status } = this.seats[seat];
    if (this.round >= moves && status === "summit") return ngettext("%(count)s move", "%(count)s moves", moves);
    if (this.round >= moves && this.endings[status]) return this.endings[status];
    const { direction, gain } = this.positions[seat][this.round] ?? {};
    return direction ? `${ARROWS[this.turn.shown(direction)]}${gain ? ` +${formatNumber(gain)}` : ""}` : "";
  }
}
