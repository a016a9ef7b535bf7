// One mistake, to try again. The better move stays hidden until it is found, or asked for.
import { byId, element, formatNumber, pageData } from "../arcade/dom.js";
import { DIRECTIONS } from "../duels/rules.js";
import { box, capital, heading, meter, percent, plural, span, stillBoard } from "./parts.js";
import { Scratch } from "./scratch.js";

/** @typedef {import("./opinion.js").Mistake} Mistake */
/** @typedef {import("../duels/turn.js").Turn} Turn */

/** @param {import("./opinion.js").Review} review */
export const costliestOf = (review) => [...review.mistakes, ...(review.missed_points ?? [])];

/**
 * How a mistake was measured, and how to say so.
 * @param {Mistake} mistake
 */
export function scaleOf({ measure, horizon, directions, played, better }) {
  const isPoints = measure === "points";
  const smallestCost = pageData("smallest-costs")[isPoints ? "points" : "chance"];
  const subject = {
    survival: `The chance of lasting ${plural(horizon ?? 0, "more move")}`,
    chance: "The chance of the summit",
    points: "The points to expect by the last move",
  }[measure];
  /** @param {string} way */
  const value = (way) => directions[way][measure];
  /** @param {string} way */
  const words = (way) => (isPoints ? formatNumber(Math.round(value(way))) : percent(value(way)));
  return {
    subject,
    words,
    fall: `${subject} fell from ${words(better)} to ${words(played)}.`,
    /** @param {string} way */
    share: (way) => value(way) / (isPoints ? value(better) : 1),
    /** @param {string} way */
    isGood: (way) => Number((value(better) - value(way)).toFixed(4)) < smallestCost,
  };
}

export class Lesson {
  /** @type {Mistake} */
  #mistake;
  /** @type {Turn} */
  #turn;
  #scratch = new Scratch(this.#tried.bind(this));
  #listeners;

  /** @param {{onStart?: () => void, onTry?: (direction: string) => void, onReveal?: () => void}} listeners */
  constructor(listeners) {
    this.#listeners = listeners;
    byId("try").onclick = () => this.start();
    byId("reveal").onclick = () => {
      listeners.onReveal?.();
      this.#reveal();
      byId("answer").focus({ preventScroll: true });
      byId("answer").scrollIntoView({ block: "nearest" });
    };
  }

  /**
   * @param {Mistake} mistake
   * @param {Turn} turn
   * @param {...(Node | string)} title
   */
  pose(mistake, turn, ...title) {
    this.#mistake = mistake;
    this.#turn = turn;
    byId("lesson").hidden = false;
    byId("lesson-title").replaceChildren(...title);
    byId("lesson-reason").textContent = byId("lesson-text").textContent = "";
    this.#scratch.board.turnTo(turn);
    this.#scratch.show(mistake.cells, { playable: false });
    this.#note("Can you find a better move?");
    byId("try").textContent = "Try it from here";
    byId("reveal").toggleAttribute("disabled", false);
    byId("answer").hidden = true;
    byId("answer-boards").replaceChildren();
  }

  /**
   * Say what was played, and what that cost.
   * @param {...(Node | string)} who
   */
  explain(...who) {
    const { played, reason } = this.#mistake;
    byId("lesson-title").replaceChildren(...who, ` played ${heading(this.#turn.shown(played))}`);
    byId("lesson-reason").textContent = reason ?? "";
    byId("lesson-text").textContent = scaleOf(this.#mistake).fall;
  }

  /** @param {string} [prompt] */
  start(prompt = "Swipe the board, or use the arrows.") {
    this.#listeners.onStart?.();
    this.#scratch.show(this.#mistake.cells, { playable: true });
    this.#note(prompt);
    byId("try").textContent = "Start again";
  }

  /**
   * @param {string} direction
   * @param {number} movesMade
   * @param {boolean} isBlocked
   */
  #tried(direction, movesMade, isBlocked) {
    if (movesMade > 1) {
      this.#note(
        `${isBlocked ? "Blocked" : "Still going"} after ${plural(movesMade, "move")}, on random tiles.`,
      );
      return;
    }
    const { played, better } = this.#mistake;
    const { words, isGood } = scaleOf(this.#mistake);
    const tried = capital(this.#turn.shown(direction));
    if (isGood(direction)) {
      const standing =
        direction === better ? "the engine's choice" : "as good as the engine's choice";
      this.#note(`Yes. ${tried} is ${standing}, at ${words(direction)}.`, "good");
      this.#reveal();
    } else {
      const fault = direction === played ? "is the mistake that was played" : "is not it";
      this.#note(
        `${tried} ${fault}: only ${words(direction)}, where the best move keeps ${words(better)}.`,
        "bad",
      );
    }
    this.#listeners.onTry?.(direction);
  }

  #reveal() {
    const { played, better, directions, marks } = this.#mistake;
    const { subject, words, share } = scaleOf(this.#mistake);
    const tags = { [better]: span("pill good", "better"), [played]: span("pill bad", "played") };
    /** @param {string} shown */
    const option = (shown) => {
      const way = this.#turn.meant(shown);
      if (!directions[way]) return [];
      return box(
        `option${way === better ? " better" : ""}`,
        box("row spread", element("b", {}, heading(shown)), tags[way] ?? ""),
        stillBoard(
          directions[way].cells,
          `After ${shown}`,
          this.#turn,
          way === played ? marks : [],
        ),
        box("chance", meter(share(way)), element("b", {}, words(way))),
      );
    };
    byId("answer-title").textContent =
      `${capital(this.#turn.shown(better))} was better. ${subject}:`;
    byId("answer-boards").replaceChildren(...DIRECTIONS.flatMap(option));
    byId("answer").hidden = false;
    byId("reveal").toggleAttribute("disabled", true);
  }

  /**
   * @param {string} text
   * @param {string} [className]
   */
  #note(text, className = "") {
    Object.assign(byId("scratch-note"), { textContent: text, className });
  }
}
