// One mistake, to try again. The better move stays hidden until it is found, or asked for.
import { addressOf } from "../analysis/code.js";
import { byId, element, formatNumber } from "../arcade/dom.js";
import { gettext, ngettext, pgettext } from "../arcade/language.js";
import { directionName, reasonWith } from "../duels/names.js";
import { DIRECTIONS } from "../duels/rules.js";
import { chanceInWords } from "./chance.js";
import { afterMove, box, heading, meter, span, stillBoard } from "./parts.js";
import { Scratch } from "./scratch.js";

/** @typedef {import("./opinion.js").Mistake} Mistake */
/** @typedef {import("../duels/turn.js").Turn} Turn */

const LEAST_FALL = 0.01; // Of a chance. A mistake that costs less is only a bad habit.

/**
 * Why it was a mistake. The better move goes unnamed, since the player has yet to find it.
 * @param {Mistake} mistake
 * @param {Turn} turn
 */
export const reasonFor = (mistake, turn) =>
  reasonWith(mistake, {
    played: directionName(turn.shown(mistake.played)),
    better: gettext("Another move"),
  });

/**
 * How a mistake was measured, and how to say so.
 * @param {Mistake} mistake
 */
export function scaleOf({ measure, goal, horizon, directions, played, better, good, cost }) {
  const isPoints = measure === "points";
  /** @param {string} way */
  const value = (way) => directions[way][measure];
  /** @param {string} way */
  const words = (way) =>
    isPoints ? formatNumber(Math.round(value(way))) : chanceInWords(value(way));
  const values = { better: words(better), played: words(played), tile: goal };
  const moves = horizon ?? 0;
  const [subject, fall] = {
    survival: [
      ngettext(
        "The chance of lasting %(count)s more move:",
        "The chance of lasting %(count)s more moves:",
        moves,
      ),
      ngettext(
        "The chance of lasting %(count)s more move fell from %(better)s to %(played)s.",
        "The chance of lasting %(count)s more moves fell from %(better)s to %(played)s.",
        moves,
        values,
      ),
    ],
    chance: goal
      ? [
          gettext("The chance of making %(tile)s:", values),
          values.better === values.played || cost < LEAST_FALL
            ? gettext("The engine would get over this, but it is a risky habit.")
            : gettext("The chance of making %(tile)s fell from %(better)s to %(played)s.", values),
        ]
      : [
          gettext("The chance of reaching the goal:"),
          gettext("The chance of reaching the goal fell from %(better)s to %(played)s.", values),
        ],
    points: [
      gettext("The points to expect by the last move:"),
      gettext("The points to expect by the last move fell from %(better)s to %(played)s.", values),
    ],
  }[measure];
  return {
    subject,
    words,
    fall,
    /** @param {string} way */
    share: (way) => value(way) / (isPoints ? value(better) : 1),
    /** @param {string} way */
    isGood: (way) => good.includes(way),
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
    byId("try").onclick = () => {
      this.start();
      for (const id of ["scratch-note", "scratch"]) byId(id).scrollIntoView({ block: "nearest" });
    };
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
    this.#note(gettext("Can you find a better move?"));
    byId("try").textContent = gettext("Try it from here");
    byId("reveal").toggleAttribute("disabled", false);
    byId("answer").hidden = true;
    byId("analyse-mistake").setAttribute("href", addressOf(turn.cells(mistake.cells)));
    byId("answer-boards").replaceChildren();
  }

  /**
   * Say what was played, and what that cost.
   * @param {(direction: string) => string} title
   */
  explain(title) {
    const { played } = this.#mistake;
    byId("lesson-title").textContent = title(heading(this.#turn.shown(played)));
    byId("lesson-reason").textContent = reasonFor(this.#mistake, this.#turn);
    byId("lesson-text").textContent = scaleOf(this.#mistake).fall;
  }

  /** @param {string} [prompt] */
  start(prompt = gettext("Swipe the board, or use the arrows.")) {
    this.#listeners.onStart?.();
    this.#scratch.show(this.#mistake.cells, { playable: true });
    this.#note(prompt);
    byId("try").textContent = gettext("Start again");
  }

  /**
   * @param {string} direction
   * @param {number} movesMade
   * @param {boolean} isBlocked
   */
  #tried(direction, movesMade, isBlocked) {
    if (movesMade > 1) {
      this.#note(
        isBlocked
          ? ngettext(
              "Game over after %(count)s move, on random tiles.",
              "Game over after %(count)s moves, on random tiles.",
              movesMade,
            )
          : ngettext(
              "Still going after %(count)s move, on random tiles.",
              "Still going after %(count)s moves, on random tiles.",
              movesMade,
            ),
      );
      return;
    }
    const { played, better } = this.#mistake;
    const { words, isGood } = scaleOf(this.#mistake);
    const values = {
      direction: directionName(this.#turn.shown(direction)),
      value: words(direction),
      best: words(better),
    };
    if (isGood(direction)) {
      const praise =
        direction === better
          ? // Translators: The direction is a move's name, such as "Up". The value is a percentage, or points.
            gettext("Yes. %(direction)s is the engine's choice, at %(value)s.", values)
          : gettext("Yes. %(direction)s is as good as the engine's choice, at %(value)s.", values);
      this.#note(praise, "good");
      this.#reveal();
    } else if (values.value === values.best) {
      this.#note(gettext("%(direction)s gives up the corner. Try another way.", values), "bad");
    } else {
      const fault =
        direction === played
          ? gettext(
              "%(direction)s is the mistake that was played: only %(value)s, where the best move keeps %(best)s.",
              values,
            )
          : gettext(
              "%(direction)s is not it: only %(value)s, where the best move keeps %(best)s.",
              values,
            );
      this.#note(fault, "bad");
    }
    this.#listeners.onTry?.(direction);
    byId("scratch-note").scrollIntoView({ block: "nearest" });
  }

  #reveal() {
    const { played, better, directions, marks } = this.#mistake;
    const { subject, words, share } = scaleOf(this.#mistake);
    const tags = {
      [better]: span("pill good", pgettext("a move", "better")),
      [played]: span("pill bad", pgettext("a move", "played")),
    };
    /** @param {string} shown */
    const option = (shown) => {
      const way = this.#turn.meant(shown);
      if (!directions[way]) return [];
      return box(
        `option${way === better ? " better" : ""}`,
        box("row spread", element("b", {}, heading(shown)), tags[way] ?? ""),
        stillBoard(
          directions[way].cells,
          afterMove(shown),
          this.#turn,
          way === played ? marks : [],
        ),
        box("chance", meter(share(way)), element("b", {}, words(way))),
      );
    };
    const [direction, other] = [better, played].map((way) => directionName(this.#turn.shown(way)));
    byId("answer-title").textContent = [
      gettext("%(direction)s was better than %(other)s.", { direction, other }),
      subject,
    ].join(" ");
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
