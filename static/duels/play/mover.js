// The player's own board. A slide shows at once; its spawn comes with the server's answer.
// Keys that come meanwhile wait, and then leave together.
import { tabMemory } from "../../arcade/storage.js";
import { repeat } from "../../arcade/visit.js";

const LONGEST_QUEUE = 16;
const STALL_MS = 1000;
const RESEND_MS = 1500;

export class Mover {
  #inFlight = null;
  #sentAt = 0;
  #resend = null;
  #queue = [];

  constructor(view, snapshot, { guide, send, onSlid, onMoved, onStuck, onDropped }) {
    Object.assign(this, { view, guide, send, onSlid, onMoved, onStuck, onDropped, side: snapshot.you });
    this.storageKey = `move:${snapshot.id}`;
    view.show(snapshot.you.cells);
    guide?.advise(snapshot.guide);
  }

  /** Make the move that a reload cut off before it reached the server, if there was one. */
  recover() {
    const move = JSON.parse(tabMemory.get(this.storageKey));
    if (this.canMove && move?.round === this.side.round) this.#play(move.directions ?? []);
  }

  request(direction) {
    if (!this.canMove || this.guide?.absorbs()) return;
    if (!this.#inFlight) this.#play([direction]);
    else if (!this.#isStalled && this.#queue.length < LONGEST_QUEUE) this.#queue.push(direction);
    else this.#dropQueue(1);
  }

  update({ you, status, guide }) {
    const before = this.side;
    this.side = you;
    this.canMove = ["waiting", "active"].includes(status) && you.status === "playing" && !you.left;
    if (you.round === before.round) {
      if (!this.canMove) this.takeBack();
      return;
    }
    const [steps, sent] = [you.round - before.round, this.#inFlight?.directions ?? []];
    const isOurs = steps === 1 ? you.last_move === sent[0] : steps <= sent.length && sent.includes(you.last_move);
    // Keys typed long ago, or before another tab moved, were meant for a board that has gone.
    if (!isOurs || this.#isStalled) this.#dropQueue();
    this.guide?.takeBack();
    this.guide?.advise(guide);
    if (steps === 1 && !this.#inFlight) this.view.slide(you.last_move);
    this.view.show(you.cells);
    this.#land();
    this.onMoved(before, you);
    const waiting = this.#queue.splice(0);
    if (this.canMove) this.#play(waiting);
  }

  takeBack() {
    this.guide?.takeBack();
    this.#land();
    this.#dropQueue();
    this.view.show(this.side.cells);
  }

  get hasUnsavedMove() {
    return this.#inFlight !== null;
  }

  get #isStalled() {
    return performance.now() - this.#sentAt > STALL_MS;
  }

  #dropQueue(more = 0) {
    const count = this.#queue.splice(0).length + more;
    if (count && this.canMove) this.onDropped();
  }

  #play(directions) {
    // The first must move, so that a later round in any snapshot shows that they have all landed.
    let slid;
    while (directions.length) {
      if (this.guide?.stops(directions[0])) return; // The keys that came after it go too.
      if ((slid = this.view.slide(directions[0]))) break;
      this.view.bump(directions[0]);
      this.onStuck(directions.shift());
    }
    if (!directions.length) return;
    if (this.guide) this.#queue = directions.splice(1); // It must see each board before its move.
    this.onSlid(slid.gain);
    const move = (this.#inFlight = { round: this.side.round, directions });
    this.#sentAt = performance.now();
    tabMemory.set(this.storageKey, JSON.stringify(move));
    this.send(move);
    // A move names its round, so the server takes it once however often it arrives.
    this.#resend = repeat(() => this.send(move, { overHttp: true }), RESEND_MS);
  }

  #land() {
    clearInterval(this.#resend);
    tabMemory.set(this.storageKey, null);
    this.#inFlight = null;
  }
}
