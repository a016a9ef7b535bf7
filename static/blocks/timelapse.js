// Replays the island's history, by undoing logged changes from the present and redoing them.
import { get } from "../arcade/api.js";
import { byId } from "../arcade/dom.js";
import { gettext, locale } from "../arcade/language.js";
import { LIVE, eachCell, fetchChanges } from "./feed.js";

const MOST_CHANGES = 200_000;
const STEPS = 1000;
const PLAY_MS = 20_000;
const TICK_MS = 80;

const dateOf = (seconds) =>
  new Date(seconds * 1000).toLocaleString(locale, { dateStyle: "medium", timeStyle: "short" });

/** Winds `blocks` back, then forward without the withheld changes, noting what each one covers. */
function retell(changes, blocks) {
  for (const { cells } of [...changes].reverse()) eachCell(cells, (index, old) => (blocks[index] = old));
  const shown = changes.filter(({ withheld }) => !withheld);
  for (const change of shown) {
    change.covered = [];
    eachCell(change.cells, (index, old, block) => {
      change.covered.push(blocks[index]);
      blocks[index] = block;
    });
  }
  return shown;
}

export class TimeLapse {
  /** The log being replayed, or null while the view is live. */
  #changes = null;
  #applied = 0;
  #revised = 0;
  #loading = null;
  #timer = null;
  #slider = byId("history");

  constructor(world, feed, redraw) {
    Object.assign(this, { world, feed, redraw });
    this.#slider.oninput = () => {
      this.#pause();
      this.#follow();
    };
    byId("play").onclick = () => (this.#timer ? this.#pause() : this.#play());
    byId("go-live").onclick = () => this.#goLive();
  }

  get isOn() {
    return this.#changes !== null;
  }

  /** What staff have just taken back must leave a history that is already on show. */
  followRevisions() {
    if (!this.isOn || this.#revised === this.feed.revised) return;
    this.#changes = null;
    this.world.match(this.feed.blocks);
    this.#follow();
  }

  async #load() {
    this.#revised = this.feed.revised;
    const [until, present] = [this.feed.seq, this.feed.blocks.slice()];
    byId("moment").textContent = gettext("Loading…");
    const { oldest } = await get(`${LIVE}/scene`);
    const log = await fetchChanges(Math.max(oldest, until - MOST_CHANGES), until);
    const changes = retell(log ?? [], present);
    if (!changes.length) return false;
    [this.#changes, this.#applied] = [changes, changes.length];
    this.world.match(present);
    return true;
  }

  /** Brings the world to where the slider is. */
  async #follow() {
    if (!this.feed.blocks || +this.#slider.value === STEPS) return this.#goLive();
    if (!this.isOn) {
      const loaded = await (this.#loading ??= this.#load().catch(() => null));
      this.#loading = null;
      if (!loaded) return this.#goLive(loaded === false ? gettext("No history yet") : gettext("Could not load"));
      if (+this.#slider.value === STEPS) return this.#goLive();
    }
    const { world } = this;
    const changes = this.#changes;
    const wanted = Math.round((changes.length * this.#slider.value) / STEPS);
    while (this.#applied > wanted) {
      const { cells, covered } = changes[--this.#applied];
      let at = 0;
      eachCell(cells, (index) => world.set(index, covered[at++]));
    }
    while (this.#applied < wanted) {
      eachCell(changes[this.#applied++].cells, (index, old, block) => world.set(index, block));
    }
    this.#label(dateOf(changes[Math.max(wanted - 1, 0)].time));
  }

  async #play() {
    if (!this.isOn) this.#slider.value = 0;
    await this.#follow();
    if (!this.isOn || this.#timer) return;
    const ms = Math.min(PLAY_MS, 2000 + 150 * this.#changes.length);
    this.#timer = setInterval(() => {
      this.#slider.value = +this.#slider.value + Math.ceil((STEPS * TICK_MS) / ms);
      this.#follow();
    }, TICK_MS);
    byId("play").ariaPressed = "true";
  }

  #pause() {
    clearInterval(this.#timer);
    this.#timer = null;
    byId("play").ariaPressed = "false";
  }

  #goLive(note = gettext("Now")) {
    this.#pause();
    if (this.isOn) this.world.match(this.feed.blocks);
    this.#changes = null;
    this.#slider.value = STEPS;
    this.#label(note);
  }

  #label(moment) {
    byId("moment").textContent = this.#slider.ariaValueText = moment;
    byId("go-live").hidden = !this.isOn;
    byId("status").hidden = this.isOn;
    this.redraw();
  }
}
