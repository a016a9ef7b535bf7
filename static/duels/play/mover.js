// The player's own board. A slide shows at once; its spawn comes with the server's answer.
import { tabMemory } from "../../arcade/storage.js";

const LONGEST_QUEUE = 3;
const STALL_MS = 1000;
const RESEND_MS = 1500;

export class Mover {
  #inFlight = null;
  #sentAt = 0;
  #resend = null;
  #queue = [];

  constructor(view, snapshot, { send, onMoved, onStuck }) {
    Object.assign(this, { view, send, onMoved, onStuck, side: snapshot.you });
    this.storageKey = `move:${snapshot.id}`;
    view.show(snapshot.you.cells);
  }

  /** Make the move that a reload cut off before it reached the server, if there was one. */
  recover() {
    const move = JSON.parse(tabMemory.get(this.storageKey));
    if (move?.round === this.side.round) this.request(move.direction);
  }

  request(direction) {
    if (!this.canMove) return;
    if (!this.#inFlight) this.#play(direction);
    else if (!this.#isStalled && this.#queue.length < LONGEST_QUEUE) this.#queue.push(direction);
  }

  update({ you, status }) {
    const before = this.side;
    this.side = you;
    this.canMove = status === "active" && you.status === "playing" && !you.left;
    if (you.round === before.round) {
      if (!this.canMove) this.takeBack();
      return;
    }
    const isNext = you.round === before.round + 1;
    const isOurs = isNext && you.last_move === this.#inFlight?.direction;
    // Keys typed long ago, or before another tab moved, were meant for a board that has gone.
    if (!isOurs || this.#isStalled) this.#queue = [];
    if (isNext && !this.#inFlight) this.view.slide(you.last_move);
    this.view.show(you.cells);
    this.#land();
    this.onMoved(before, you);
    while (this.canMove && this.#queue.length && !this.#inFlight) this.#play(this.#queue.shift());
  }

  takeBack() {
    this.#land();
    this.#queue = [];
    this.view.show(this.side.cells);
  }

  get hasUnsavedMove() {
    return this.#inFlight !== null;
  }

  get #isStalled() {
    return performance.now() - this.#sentAt > STALL_MS;
  }

  #play(direction) {
    if (!this.view.slide(direction)) {
      this.view.bump(direction);
      this.onStuck(direction);
      return;
    }
    const move = (this.#inFlight = { round: this.side.round, direction });
    this.#sentAt = performance.now();
    tabMemory.set(this.storageKey, JSON.stringify(move));
    this.send(move);
    // A move names its round, so the server takes it once however often it arrives.
    this.#resend = setInterval(() => this.send(move, { overHttp: true }), RESEND_MS);
  }

  #land() {
    clearInterval(this.#resend);
    tabMemory.set(this.storageKey, null);
    this.#inFlight = null;
  }
}
