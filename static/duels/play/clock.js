// A side's clock. The server keeps the time; this counts down between its snapshots.
import { repeat } from "../../arcade/visit.js";

const TICK_MS = 100;
const LOW_MS = 30_000;

export class Clock {
  /** @type {{left_ms: number, running: boolean} | null} */
  #state = null;
  #heardAt = 0;

  /**
   * @param {HTMLElement} face
   * @param {() => void} [onLow]
   */
  constructor(face, onLow) {
    this.face = face;
    this.onLow = onLow;
    repeat(() => this.#draw(), TICK_MS);
  }

  /** @param {{left_ms: number, running: boolean} | null} state */
  set(state) {
    this.#state = state;
    this.#heardAt = Date.now();
    this.#draw();
  }

  get leftMs() {
    if (!this.#state) return Number.POSITIVE_INFINITY;
    return Math.max(
      0,
      this.#state.left_ms - (this.#state.running ? Date.now() - this.#heardAt : 0),
    );
  }

  #draw() {
    this.face.hidden = !this.#state;
    if (!this.#state) return;
    const seconds = Math.ceil(this.leftMs / 1000);
    const text = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
    if (this.face.textContent !== text) this.face.textContent = text;
    this.face.classList.toggle("running", this.#state.running);
    if (this.leftMs <= LOW_MS && !this.face.classList.contains("low")) {
      this.face.classList.add("low");
      this.onLow?.();
    }
  }
}
