// Browser timing: how long the player took over each move. Off unless they turn it on.
import { send } from "../../arcade/api.js";
import { pageData } from "../../arcade/dom.js";
import { preferences } from "../../arcade/storage.js";
import { listen, onLeaving } from "../../arcade/visit.js";

const PREFERENCE = "record-timing";
const SAMPLES_A_REQUEST = pageData("constants").timingSamples;

export class Timing {
  #samples = [];
  #shownAt = performance.now();
  #sentAt = 0;

  constructor(duelId, checkbox) {
    Object.assign(this, { duelId, checkbox });
    checkbox.checked = preferences.get(PREFERENCE) === "on";
    checkbox.onchange = () => preferences.set(PREFERENCE, checkbox.checked ? "on" : "off");
    listen(document, "visibilitychange", () => this.flush());
    onLeaving(() => this.flush());
  }

  moveSent() {
    this.#sentAt ||= performance.now();
  }

  moveAnswered(round) {
    const now = performance.now();
    if (this.checkbox.checked && this.#sentAt) {
      const [thought, waited] = [this.#sentAt - this.#shownAt, now - this.#sentAt];
      this.#samples.push({ round, think_ms: Math.round(thought), reply_ms: Math.round(waited) });
    }
    [this.#shownAt, this.#sentAt] = [now, 0];
    if (this.#samples.length >= SAMPLES_A_REQUEST) this.flush();
  }

  flush() {
    if (!this.#samples.length) return;
    send(`/api/v1/duels/${this.duelId}/telemetry`, {
      method: "POST",
      keepalive: true, // Outlives a closing tab.
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify({ samples: this.#samples.splice(0) }),
    }).catch(() => {}); // Timing is a nicety, and the duel does not depend on it.
  }
}
