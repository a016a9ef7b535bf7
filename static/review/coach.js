// The moves that cost the most.
import { byId, element, formatNumber } from "../arcade/dom.js";
import { costliestOf, Lesson, scaleOf } from "./lesson.js";
import { sayUnlucky } from "./odds.js";
import { choices, plural } from "./parts.js";

const MOST_SHOWN = 5;
const listOf = (review) => costliestOf(review).slice(0, MOST_SHOWN);

export class Coach {
  #mistake = null;

  /** `onList` is given the mistakes on show, each with its `seat`. */
  constructor(playback, page, onList) {
    Object.assign(this, { playback, page, onList, lesson: new Lesson({ onStart: () => playback.jumpTo(this.#mistake.round) }) });
  }

  say(title, note) {
    byId("coach-title").textContent = title;
    byId("coach-note").textContent = note;
  }

  /** Starts with a mistake at the replay's round, if there is one. */
  show(reviews, preferred = this.page.seat) {
    const seats = [0, 1].filter((seat) => reviews[seat]);
    const likeliest = seats.includes(preferred) ? [preferred, ...seats] : seats;
    const first = likeliest.find((seat) => listOf(reviews[seat]).some(({ round }) => round === this.playback.round)) ?? likeliest[0];
    const options = seats.map((seat) => [seat, element("bdi", {}, this.page.names[seat])]);
    choices(byId("coach-seats"), options, first, (seat) => this.#review(seat, reviews[seat])).hidden = seats.length < 2;
    this.#review(first, reviews[first]);
  }

  #review(seat, review) {
    const { accuracy, choices: judged } = review;
    const mistakes = listOf(review);
    this.who = seat === this.page.seat ? "You" : this.page.names[seat];
    byId("accuracy-box").hidden = accuracy === null;
    byId("accuracy").textContent = accuracy?.toFixed(1);
    const estimate = `The engine's estimate, from ${plural(judged, "move")} with a choice.`;
    if (mistakes.length) this.say(`The ${mistakes.length > 1 ? `${mistakes.length} moves` : "move"} that cost the most`, estimate);
    else this.say(judged ? "No move stands out as costly" : "There is no move to judge", judged ? estimate : "");
    sayUnlucky(byId("unlucky"), review);

    const chip = (mistake) => {
      const [best, made] = [mistake.better, mistake.played].map(scaleOf(mistake).words);
      return [mistake, `Move ${mistake.round + 1}`, element("small", {}, `${best.replace("%", "")}→${made}`)];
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
    this.lesson.pose(mistake, this.playback.turn);
    this.lesson.explain(`Move ${formatNumber(mistake.round + 1)}: `, element("bdi", {}, this.who));
  }
}
