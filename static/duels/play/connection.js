// Keeps a page in step with its duel: over a websocket, or over HTTP whenever there is none.
import { Refusal, get, post } from "../../arcade/api.js";
import { LiveSocket } from "../../arcade/live.js";
import { host, repeat } from "../../arcade/visit.js";

const POLL_MS = 700;
const SHUT_OUT_POLL_MS = 5000;
const PASSING = ["busy", "overloaded", "server_error"];
const FAILURES_BEFORE_TELLING = 2;

function isBehind({ you, opponent, head, seat }, known) {
  const isAnotherBoard = seat !== null && you.round > 0 && you.round === known.you.round && `${you.cells}` !== `${known.you.cells}`;
  return you.round < known.you.round || opponent?.round < known.opponent?.round || Boolean(known.head && !head) || isAnotherBoard;
}

export class Connection {
  #socketSnapshots = 0;
  #socketFailures = 0;
  #polling = false;
  #nextPollAt = 0;

  /** `onState` hears "live", "http", "offline" or "gone" (the duel is no longer ours to see). */
  constructor(snapshot, { onSnapshot, onOpen, onField, onRefusal, onState, onRewound }) {
    Object.assign(this, { latest: snapshot, onSnapshot, onField, onRefusal, onState, onRewound });
    this.path = `/api/v1/duels/${snapshot.id}`;
    this.socket = new LiveSocket(`/ws/duels/${snapshot.id}`, {
      onMessage: (message) => this.#hear(message),
      onOpen,
      onClose: () => this.#socketFailures++,
    });
    repeat(() => this.#poll(), POLL_MS);
  }

  sendMove(move, { overHttp = false } = {}) {
    if (this.socket.isOpen && !overHttp) this.socket.send({ type: "move", ...move });
    else this.#call(() => post(`${this.path}/moves`, move));
  }

  /** Gives the error, if the site could not be reached. */
  act(action) {
    return this.#call(() => post(`${this.path}/${action}`));
  }

  refresh() {
    return this.#call(() => get(this.path));
  }

  async #poll() {
    if (this.socket.isOpen || this.#polling || document.hidden || Date.now() < this.#nextPollAt) return;
    this.#polling = true;
    await this.refresh();
    this.#polling = false;
  }

  async #call(request) {
    const [heardBefore, known] = [this.#socketSnapshots, this.latest];
    let snapshot;
    try {
      snapshot = await request();
    } catch (error) {
      return this.#fail(error);
    }
    // Only a restored backup makes the site forget what it had said before we asked.
    if (snapshot.seat === known.seat && isBehind(snapshot, known)) return this.onRewound();
    // What the socket said meanwhile may be newer than this answer.
    if (heardBefore === this.#socketSnapshots || snapshot.you.round > this.latest.you.round) {
      this.#accept(snapshot);
    }
    const isBlocked = !this.socket.isOpen && this.#socketFailures >= FAILURES_BEFORE_TELLING;
    this.onState(isBlocked ? "http" : "live");
  }

  #fail(error) {
    if (!(error instanceof Refusal) || error.status >= 500) {
      this.onState("offline");
      return error;
    }
    if (error.status !== 404) return this.onRefusal(error);
    this.#nextPollAt = Date.now() + SHUT_OUT_POLL_MS; // It may be shared, or signed in to, again.
    this.onState("gone");
  }

  #hear(message) {
    this.#socketFailures = 0;
    this.onState("live");
    // After a fault on the site's side, the move is simply sent again.
    if (message.type === "error" && !PASSING.includes(message.error)) this.onRefusal(new Refusal(400, message));
    if (message.type === "field") this.onField(message);
    if (message.type !== "snapshot") return;
    this.#socketSnapshots++;
    if (isBehind(message, this.latest)) this.refresh(); // Is it only late, or has the duel gone back?
    this.#accept(message);
  }

  #accept(snapshot) {
    if (snapshot.seat !== this.latest.seat) return host.reload(); // Another tab has signed in or out.
    if (isBehind(snapshot, this.latest)) return;
    this.latest = snapshot;
    this.onSnapshot(snapshot);
  }
}
