// Keeps a copy of the server's world: one snapshot, then changes by sequence number.
import { get } from "../arcade/api.js";
import { LiveSocket } from "../arcade/live.js";

export const LIVE = "/games/blocks-world/live";
const SCENE_EVERY_MS = 30_000;
const RETRY_MS = 2000;
const MOST_BEHIND = 5000; // Beyond this many changes a new snapshot is the smaller download.

/** Calls `visit(index, oldBlock, newBlock)` for each cell of a change. */
export function eachCell(text, visit) {
  const bytes = new DataView(Uint8Array.from(atob(text), (char) => char.charCodeAt(0)).buffer);
  for (let at = 0; at < bytes.byteLength; at += 6) {
    visit(bytes.getUint32(at, true), bytes.getUint8(at + 4), bytes.getUint8(at + 5));
  }
}

/** The logged changes in a range, or null if the start of it has been pruned. */
export async function fetchChanges(after, until) {
  let changes = [];
  while (after < until) {
    const page = await get(`${LIVE}/changes?after=${after}&until=${until}`);
    if (page.oldest > after) return null;
    changes = changes.concat(page.changes);
    after = page.through;
  }
  return changes;
}

export class Feed {
  blocks = null;
  seq = 0;
  oldest = 0;
  revised = 0;
  #waiting = [];
  #catchingUp = false;
  #again = false;

  constructor({ onCaughtUp, onChange, onScene, onStatus }) {
    Object.assign(this, { onCaughtUp, onChange, onScene, onStatus });
    this.socket = new LiveSocket("/ws/blocks-world", {
      onOpen: () => this.socket.send({ type: "ping" }),
      onClose: () => this.#reportStatus(),
      onMessage: (message) => this.#receive(message),
    });
    this.catchUp();
    setInterval(() => document.hidden || this.#refreshScene(), SCENE_EVERY_MS);
    // Behind a proxy that passes no sockets, the page polls.
    setInterval(() => this.socket.isOpen || document.hidden || this.catchUp(), 5000);
  }

  #receive(message) {
    if (this.#catchingUp) return this.#waiting.push(message);
    if (message.type === "pong") this.#reportStatus();
    if (!(message.seq > this.seq)) return;
    const isNext = message.type === "change" && message.seq === this.seq + 1;
    if (!isNext || message.refresh || !this.blocks) return this.catchUp();
    this.seq = message.seq;
    if (message.cells) this.#apply(message);
    this.onChange(message);
  }

  #apply(change) {
    eachCell(change.cells, (index, old, block) => (this.blocks[index] = block));
  }

  async catchUp() {
    if (this.#catchingUp) return;
    this.#catchingUp = true;
    this.#again = false;
    try {
      const scene = await get(`${LIVE}/scene`);
      if (!this.blocks || scene.seq !== this.seq) {
        const { signs } = await get(`${LIVE}/signs`);
        await this.#advanceTo(scene);
        this.onCaughtUp(scene, signs);
      }
      this.onScene(scene);
    } catch (error) {
      console.warn("Could not catch up:", error);
      this.#again = true;
      setTimeout(() => this.#again && this.catchUp(), RETRY_MS);
    }
    this.#catchingUp = false;
    this.#reportStatus();
    for (const message of this.#waiting.splice(0)) if (!this.#again) this.#receive(message);
  }

  async #advanceTo(scene) {
    const behind = scene.seq - this.seq;
    const canReplay = this.blocks && scene.revised <= this.seq && behind > 0 && behind < MOST_BEHIND;
    let changes = canReplay ? await fetchChanges(this.seq, scene.seq) : null;
    if (!changes) {
      const response = await fetch(`${LIVE}/snapshot?v=${scene.snapshot}`);
      if (!response.ok) throw new Error(`The snapshot answered ${response.status}.`);
      const snapshot = await response.arrayBuffer();
      changes = await fetchChanges(Number(new DataView(snapshot).getBigUint64(0, true)), scene.seq);
      if (!changes) throw new Error("The log was pruned past the snapshot.");
      this.blocks = new Uint8Array(snapshot, 8);
    }
    for (const change of changes) this.#apply(change);
    Object.assign(this, { seq: scene.seq, oldest: scene.oldest, revised: scene.revised });
  }

  /** Nothing is announced when a builder falls silent, so who is online needs asking. */
  async #refreshScene() {
    const before = this.seq;
    const scene = await get(`${LIVE}/scene`).catch(() => null);
    if (scene?.seq >= this.seq) this.onScene(scene);
    else if (scene?.seq < before) this.catchUp(); // The site was restored from a backup.
  }

  #reportStatus() {
    this.onStatus(this.#again ? "away" : this.socket.isOpen ? "live" : "polling");
  }
}
