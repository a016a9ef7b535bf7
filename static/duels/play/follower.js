// A board that someone else plays. When it has fallen behind, it catches up on screen.
import { get } from "../../arcade/api.js";
import { pause } from "../../arcade/visit.js";

const LONGEST_JUMP = 3;
const CATCH_UP_MS = 1500;
const FRAME_MS = 60;

export class Follower {
  isCatchingUp = false;

  /** `side` is what the board shows now, which trails the last snapshot during a catch-up. */
  constructor(view, side, { duelId, seat, onStep }) {
    Object.assign(this, { view, side, target: side, duelId, seat, onStep });
    view.show(side.cells);
  }

  follow(target) {
    this.target = target;
    if (this.isCatchingUp) return;
    if (target.round - this.side.round > LONGEST_JUMP && !document.hidden) this.#catchUp();
    else this.#step(target);
  }

  #step(side) {
    if (side.round === this.side.round + 1) this.view.slide(side.last_move);
    this.view.show(side.cells);
    this.side = side;
  }

  async #catchUp() {
    this.isCatchingUp = true;
    const from = this.side;
    const path = `/api/v1/duels/${this.duelId}/moves?seat=${this.seat}&after=${from.round}`;
    const missed = await get(path).catch(() => []);
    const stride = Math.ceil((missed.length * FRAME_MS) / CATCH_UP_MS);
    // Stops short of the last snapshot, which alone knows whether the board is still playing.
    const count = () => Math.min(missed.length, this.target.round - from.round - 1);
    for (let done = 0; done < count() && !document.hidden; done += stride) {
      const { cells, score, direction } = missed[done];
      this.#step({ ...from, cells, score, last_move: direction, round: from.round + done + 1 });
      this.onStep();
      await pause(FRAME_MS);
    }
    this.isCatchingUp = false;
    this.#step(this.target);
    this.onStep();
  }
}
