// The player's own mistakes, one at a time. Only the first try at each counts.
import { explain, post } from "../arcade/api.js";
import { byId, pageData } from "../arcade/dom.js";
import { formatNumber, gettext, locale, ngettext } from "../arcade/language.js";
import { turnFor } from "../duels/turn.js";
import { Lesson, scaleOf } from "./lesson.js";
import { say } from "./requests.js";

/** @typedef {{id: number, format: string, made_at: string, mistake: import("./opinion.js").Mistake}} Card */

/** @type {{cards: Card[], due: number}} */
const { cards, due: dueAtFirst } = pageData("page");
const due = new Set(cards.slice(0, dueAtFirst));
const lesson = new Lesson({ onTry: answer, onReveal: () => answer(card.mistake.played) });
let card = cards[0];
let isAnswered = false;

function show() {
  isAnswered = false;
  const day = new Date(card.made_at).toLocaleDateString(locale, { dateStyle: "medium" });
  const values = { move: formatNumber(card.mistake.round + 1), day };
  const title =
    card.format === "summit"
      ? gettext("Move %(move)s of your race on %(day)s", values)
      : gettext("Move %(move)s of your game on %(day)s", values);
  lesson.pose(card.mistake, turnFor(card.format), title);
  const aim =
    card.mistake.measure === "points"
      ? ngettext(
          "With %(count)s move left, go for points.",
          "With %(count)s moves left, go for points.",
          card.mistake.horizon + 1,
        )
      : gettext("Find the safest move.");
  lesson.start(aim);
  count();
}

/** @param {string} direction */
async function answer(direction) {
  if (isAnswered) return;
  isAnswered = true;
  lesson.explain((played) =>
    gettext("In the game, you played %(direction)s", { direction: played }),
  );
  if (scaleOf(card.mistake).isGood(direction)) due.delete(card);
  else due.add(card);
  count();
  try {
    await post(`/api/v1/deck/${card.id}/tries`, { direction });
    say(byId("problem"), "");
  } catch (error) {
    say(byId("problem"), gettext("That try was not saved. %(reason)s", { reason: explain(error) }));
  }
}

function count() {
  byId("deck-state").textContent = due.size
    ? ngettext(
        "You have %(count)s position, and %(due)s to try today.",
        "You have %(count)s positions, and %(due)s to try today.",
        cards.length,
        { due: due.size },
      )
    : ngettext(
        "None is due. Go over your %(count)s position.",
        "None is due. Go over any of your %(count)s positions.",
        cards.length,
      );
  byId("next").classList.toggle("primary", isAnswered);
}

byId("next").onclick = () => {
  const after = cards.indexOf(card) + 1;
  const inTurn = [...cards.slice(after), ...cards.slice(0, after)];
  card = inTurn.find((one) => due.has(one)) ?? inTurn[0];
  show();
};
show();
