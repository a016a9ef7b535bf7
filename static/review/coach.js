// The moves that cost the most. The better move stays hidden until it is tried for, or asked for.
import { byId, element, formatNumber, pageData } from "../arcade/dom.js";
import { DIRECTIONS } from "../duels/rules.js";
import { box, capital, choices, heading, meter, percent, plural, span, stillBoard } from "./parts.js";
import { Scratch } from "./scratch.js";

const AS_GOOD = pageData("page").smallestCost; // The smallest cost that the coach tells from noise.

export class Coach {
  #mistake = null;

  /** `onList` is given the mistakes on show, each with its `seat`. */
  constructor(playback, page, onList) {
    Object.assign(this, { playback, page, onList, scratch: new Scratch((...move) => this.#tried(...move)) });
    byId("try").onclick = () => this.#try();
    byId("reveal").onclick = () => {
      this.#reveal();
      byId("answer").focus({ preventScroll: true });
      byId("answer").scrollIntoView({ block: "nearest" });
    };
  }

  say(title, note) {
    byId("coach-title").textContent = title;
    byId("coach-note").textContent = note;
  }

  show(reviews) {
    const seats = [0, 1].filter((seat) => reviews[seat]);
    const first = seats.includes(this.page.seat) ? this.page.seat : seats[0];
    const options = seats.map((seat) => [seat, element("bdi", {}, this.page.names[seat])]);
    choices(byId("coach-seats"), options, first, (seat) => this.#review(seat, reviews[seat])).hidden = seats.length < 2;
    this.#review(first, reviews[first]);
  }

  #review(seat, { accuracy, choices: judged, mistakes }) {
    this.who = seat === this.page.seat ? "You" : this.page.names[seat];
    byId("accuracy-box").hidden = accuracy === null;
    byId("accuracy").textContent = accuracy?.toFixed(1);
    const estimate = `The engine's estimate, from ${plural(judged, "move")} with a choice.`;
    if (mistakes.length) this.say(`The ${mistakes.length > 1 ? `${mistakes.length} moves` : "move"} that cost the most`, estimate);
    else this.say(judged ? "No move stands out as costly" : "There is no move to judge", judged ? estimate : "");

    const chip = (mistake) => {
      const [best, made] = [mistake.better, mistake.played].map((way) => mistake.directions[way].survival);
      return [mistake, `Move ${mistake.round + 1}`, element("small", {}, `${Math.round(100 * best)}→${percent(made)}`)];
    };
    choices(byId("mistakes"), mistakes.map(chip), mistakes[0], (mistake) => {
      this.#teach(mistake);
      this.playback.jumpTo(mistake.round);
    });
    byId("mistakes").hidden = mistakes.length < 2;
    byId("lesson").hidden = !mistakes.length;
    if (mistakes.length) this.#teach(mistakes[0]);
    this.onList(mistakes.map(({ round }) => ({ seat, round })));
  }

  #teach(mistake) {
    const { round, cells, played, better, horizon, directions } = (this.#mistake = mistake);
    byId("lesson-title").replaceChildren(`Move ${formatNumber(round + 1)}: `, element("bdi", {}, this.who), ` played ${heading(played)}`);
    byId("lesson-text").textContent =
      `The chance of lasting ${plural(horizon, "more move")} fell from ` +
      `${percent(directions[better].survival)} to ${percent(directions[played].survival)}.`;
    this.scratch.show(cells, { playable: false });
    this.#note("Can you find a better move?");
    byId("try").textContent = "Try it from here";
    byId("reveal").hidden = false;
    byId("answer").hidden = true;
    byId("answer-boards").replaceChildren();
  }

  #try() {
    this.playback.jumpTo(this.#mistake.round);
    this.scratch.show(this.#mistake.cells, { playable: true });
    this.#note("Swipe the board, or use the arrows.");
    byId("try").textContent = "Start again";
  }

  #tried(direction, movesMade, isBlocked) {
    const { played, better, directions } = this.#mistake;
    if (movesMade > 1) return this.#note(`${isBlocked ? "Blocked after" : "Still going after"} ${plural(movesMade, "move")}, on random tiles.`);
    const { survival } = directions[direction];
    const isGood = directions[better].survival - survival < AS_GOOD;
    const verdicts = { [better]: "Yes, that is the engine's choice", [played]: "That is the move that was played" };
    const verdict = verdicts[direction] ?? (isGood ? "As good as the engine's choice" : "There is a better one");
    this.#note(`${verdict}: ${direction} gives ${percent(survival)}. Play on, or start again.`, isGood ? "good" : "bad");
    if (isGood) this.#reveal();
  }

  #reveal() {
    const { played, better, horizon, directions } = this.#mistake;
    const option = (direction) => {
      const { cells, survival } = directions[direction];
      const tag = direction === better ? span("pill good", "better") : direction === played ? span("pill bad", "played") : "";
      return box(
        `option${direction === better ? " better" : ""}`,
        box("row spread", element("b", {}, heading(direction)), tag),
        stillBoard(cells, `After ${direction}`),
        box("chance", meter(survival), element("b", {}, percent(survival))),
      );
    };
    byId("answer-title").textContent = `${capital(better)} was better. The chance of lasting ${plural(horizon, "more move")}:`;
    byId("answer-boards").replaceChildren(...DIRECTIONS.filter((way) => directions[way]).map(option));
    byId("answer").hidden = false;
    byId("reveal").hidden = true;
  }

  #note(text, className = "") {
    Object.assign(byId("scratch-note"), { textContent: text, className });
  }
}
