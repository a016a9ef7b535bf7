// The others in a heat, where a duel has its rival. At a night it also leads on to the next heat.
import { get } from "../../arcade/api.js";
import { keepAwake } from "../../arcade/awake.js";
import { byId, element, pageData, write } from "../../arcade/dom.js";
import { gettext, locale, ngettext, pgettext } from "../../arcade/language.js";
import { hearPageTime, msUntil } from "../../arcade/time.js";
import { host, repeat } from "../../arcade/visit.js";

/**
 * @typedef {object} Others As duels/viewing/field.py gives them.
 * @property {number} climbing
 * @property {{seat: number, name: string, moves: number}[]} climbers
 * @property {number} finished
 * @property {boolean} is_busy
 * @property {{rank: number, name: string, result: string}[]} leaders
 * @property {Record<string, number>} summits How many took each number of moves.
 * @property {string | null} next_heat_at
 * @property {number} lead_ms
 *
 * @typedef {object} Duel
 * @property {string | null} counts_on
 * @property {boolean | null} verified
 * @property {{round: number, status: string, left: string | null}} you
 */

const POLL_MS = 3000; // Only while the socket is down.
const TICK_MS = 100;
const LEAVE_EARLY_MS = 5000; // So that the standings are seen before the next boards are given out.
const CALM_MS = 3000; // After a crowd's places are in, and again as the spread of its pages' requests.
const SMALL_FIELD = 24; // Up to this, whoever is done reads their place again as others finish.
const USUAL_MOVES = 140;
const ROWS = 5;

/** @param {number} rank */
function ordinal(rank) {
  const forms = {
    // Translators: These four are Unicode's ordinal forms "one", "two", "few" and "other". Most languages use only the last.
    one: pgettext("ordinal: one", "%(rank)sst", { rank }),
    two: pgettext("ordinal: two", "%(rank)snd", { rank }),
    few: pgettext("ordinal: few", "%(rank)srd", { rank }),
    other: pgettext("ordinal: other", "%(rank)sth", { rank }),
  };
  const form = new Intl.PluralRules(locale, { type: "ordinal" }).select(rank);
  return Reflect.get(forms, form) ?? forms.other;
}

/** @type {(name: string, result: string, share: number, isDone?: boolean) => HTMLElement} */
function row(name, result, share, isDone = false) {
  const made = element(
    "li",
    { className: isDone ? "done" : "" },
    element("bdi", {}, name),
    element("span", {}, result),
  );
  made.style.setProperty("--share", `${100 * share}%`);
  return made;
}

export class Field {
  /** @type {Others} */
  #others = pageData("others");
  /** @type {Duel} */
  #duel = pageData("snapshot");
  #ownSeat = Number(byId("field").dataset.seat);
  #startsAt = byId("field").dataset.startsAt;
  #isLeaving = false;
  #calmAt = 0;

  /** @param {() => import("./connection.js").Connection} connection */
  constructor(connection) {
    this.connection = connection;
    hearPageTime(byId("field").dataset.now);
    keepAwake(() => this.#duel.counts_on === "night" && this.#isNightOn);
    repeat(() => this.#poll(), POLL_MS);
    repeat(() => this.#countDown(), TICK_MS);
    this.#drawOthers();
    this.#countDown();
  }

  /** Until the countdown's end. A night's boards are given out before it. */
  get isWaiting() {
    return this.#duel.counts_on === "night" && msUntil(this.#startsAt) > 0;
  }

  get #isNightOn() {
    return this.#others.climbing > 0 || Boolean(this.#others.next_heat_at);
  }

  /** While it is, a page asks for nothing that can wait, so that the standings come first. */
  get isBusy() {
    return this.#others.is_busy || Date.now() < this.#calmAt;
  }

  /** Each new socket must be asked. */
  follow() {
    this.connection().socket.send({ type: "field" });
  }

  /** @param {Others} others */
  hear(others) {
    if (others.is_busy || this.#others.is_busy)
      this.#calmAt = Date.now() + CALM_MS * (1 + Math.random());
    const hasMoved = this.#duel.verified && others.finished !== this.#others.finished;
    if (hasMoved && others.finished <= SMALL_FIELD) this.connection().refresh();
    this.#others = others;
    this.#drawOthers();
    this.show(this.#duel);
  }

  /** @param {Duel} duel */
  show(duel) {
    this.#duel = duel;
    const { climbing, finished, summits } = this.#others;
    const counts = [
      ngettext("%(count)s playing", "%(count)s playing", climbing),
      ngettext("%(count)s done", "%(count)s done", finished),
    ];
    write("field-count", counts.join(" · "));
    const isClimbing = duel.counts_on && duel.you.status === "playing" && !duel.you.left;
    const ahead = Object.entries(summits).filter(([moves]) => Number(moves) <= duel.you.round);
    const best = ahead.reduce((sum, [, count]) => sum + count, 1);
    // Translators: The place is an ordinal, such as "3rd".
    const hope = gettext("You can still be %(place)s", { place: ordinal(best) });
    write("field-place", isClimbing ? hope : "");
  }

  #drawOthers() {
    const { climbers, leaders } = this.#others;
    const climbing = climbers
      .filter(({ seat }) => seat !== this.#ownSeat)
      .map(({ name, moves }) =>
        row(name, gettext("move %(move)s", { move: moves }), Math.min(moves / USUAL_MOVES, 0.97)),
      );
    const done = leaders.map(({ rank, name, result }) => row(`${rank}. ${name}`, result, 1, true));
    const rows = [...done.slice(0, 1), ...climbing, ...done.slice(1)].slice(0, ROWS);
    const nobody = element("li", { className: "nobody" }, gettext("Nobody else has begun yet."));
    byId("field-rows").replaceChildren(...(rows.length ? rows : [nobody]));
  }

  async #poll() {
    const { socket, path } = this.connection();
    if (socket.isOpen || document.hidden) return;
    this.hear(await get(`${path}/field`).catch(() => this.#others));
  }

  #countDown() {
    write("heat-countdown", this.isWaiting ? `${Math.ceil(msUntil(this.#startsAt) / 1000)}` : "");
    const at = this.#others.next_heat_at;
    if (!at || this.#isLeaving) return write("result-night", gettext("Back to the night"));
    const ms = msUntil(at);
    const seconds = Math.max(0, Math.ceil(ms / 1000));
    write("result-night", gettext("Next race in %(seconds)s", { seconds }));
    if (ms > LEAVE_EARLY_MS + this.#others.lead_ms) return;
    this.#isLeaving = true;
    host.go(byId("to-night").getAttribute("href"), { replace: true });
  }
}
