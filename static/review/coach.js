// The moves that cost the most.
import { byId, element, formatNumber } from "../arcade/dom.js";
import { formatDecimal, gettext, ngettext } from "../arcade/language.js";
import { Lesson, scaleOf } from "./lesson.js";
import { STRONGER, sayUnlucky, TOO_SAFE } from "./odds.js";
import { choices } from "./parts.js";

export class Coach {
  #mistake = null;

  /** `onList` is given the mistakes on show, each with its `seat`. */
  constructor(playback, page, onList) {
    Object.assign(this, { playback, page, onList, lesson: new Lesson({ onStart: () => playback.jumpTo(this.#mistake.round) }) });
    playback.addEventListener("change", () => this.#noteRound());
  }

  #noteRound() {
    byId("lesson").classList.toggle("at-the-question", this.playback.round === this.#mistake?.round);
  }

  say(title, note) {
    byId("coach-title").textContent = title;
    byId("coach-note").textContent = note;
  }

  /** Starts with a mistake at the replay's round, if there is one. */
  show(reviews, preferred = this.page.seat) {
    const seats = [0, 1].filter((seat) => reviews[seat]);
    const likeliest = seats.includes(preferred) ? [preferred, ...seats] : seats;
    const first = likeliest.find((seat) => reviews[seat].mistakes.some(({ round }) => round === this.playback.round)) ?? likeliest[0];
    const options = seats.map((seat) => [seat, element("bdi", {}, this.page.names[seat])]);
    choices(byId("coach-seats"), options, first, (seat) => this.#review(seat, reviews[seat])).hidden = seats.length < 2;
    this.#review(first, reviews[first]);
  }

  #review(seat, review) {
    const { accuracy, choices: judged, mistakes } = review;
    this.who = seat === this.page.seat ? null : this.page.names[seat];
    byId("accuracy-box").hidden = accuracy === null;
    byId("accuracy").textContent = accuracy === null ? "" : formatDecimal(accuracy, 1);
    const part = review.only_rounds ? [gettext("It stops at move %(move)s, since past 32768 the engine is no judge.", { move: formatNumber(review.only_rounds[1] + 1) })] : [];
    const estimate = [ngettext("The engine's estimate, from %(count)s move with a choice.", "The engine's estimate, from %(count)s moves with a choice.", judged), ...part].join(" ");
    const several = ngettext("The %(count)s move that cost the most", "The %(count)s moves that cost the most", mistakes.length);
    if (review.is_stronger) this.say(...STRONGER);
    else if (mistakes.length) this.say(mistakes.length > 1 ? several : gettext("The move that cost the most"), estimate);
    else this.say(judged ? gettext("No move stands out as costly") : gettext("There is no move to judge"), !judged ? "" : accuracy === null ? TOO_SAFE : estimate);
    sayUnlucky(byId("unlucky"), review);

    const chip = (mistake) => {
      const [best, made] = [mistake.better, mistake.played].map(scaleOf(mistake).words);
      // Translators: "Move" is the noun, as in "Move 12", here and wherever a number follows it.
      return [mistake, gettext("Move %(move)s", { move: formatNumber(mistake.round + 1) }), element("small", {}, `${best.replace("%", "").trim()}→${made}`)];
    };
    const first = mistakes.find(({ round }) => round === this.playback.round) ?? mistakes[0];
    choices(byId("mistakes"), mistakes.map(chip), first, (mistake) => {
      this.#teach(mistake);
      this.playback.jumpTo(mistake.round);
    });
    byId("mistakes").hidden = mistakes.length < 2;
    byId("lesson").hidden = true;
    if (first) this.#teach(first);
    this.onList(mistakes.map(({ round }) => ({ seat, round })));
  }

  #teach(mistake) {
    this.#mistake = mistake;
    this.#noteRound();
    this.lesson.pose(mistake, this.playback.turn);
    const move = formatNumber(mistake.round + 1);
    this.lesson.explain((direction) =>
      this.who === null
        ? gettext("Move %(move)s: you played %(direction)s", { move, direction })
        : !this.who
          ? gettext("Move %(move)s was %(direction)s", { move, direction })
          : gettext("Move %(move)s: %(name)s played %(direction)s", { move, direction, name: `\u2068${this.who}\u2069` }),
    );
  }
}
