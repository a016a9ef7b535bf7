// The player's own mistakes, one at a time. Only the first try at each counts.
import { explain, post } from "../arcade/api.js";
import { byId, pageData } from "../arcade/dom.js";
import { turnFor } from "../duels/turn.js";
import { Lesson, scaleOf } from "./lesson.js";
import { plural } from "./parts.js";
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
  const day = new Date(card.made_at).toLocaleDateString("en-GB", { dateStyle: "medium" });
  const game = card.format === "summit" ? "Summit" : "duel";
  lesson.pose(
    card.mistake,
    turnFor(card.format),
    `Move ${card.mistake.round + 1} of your ${game} on ${day}`,
  );
  const aim =
    card.mistake.measure === "points"
      ? `With ${plural(card.mistake.horizon + 1, "move")} left, go for points.`
      : "Find the safest move.";
  lesson.start(aim);
  count();
}

/** @param {string} direction */
async function answer(direction) {
  if (isAnswered) return;
  isAnswered = true;
  lesson.explain("In the game, you");
  if (scaleOf(card.mistake).isGood(direction)) due.delete(card);
  else due.add(card);
  count();
  try {
    await post(`/api/v1/deck/${card.id}/tries`, { direction });
    say(byId("problem"), "");
  } catch (error) {
    say(byId("problem"), `That try was not saved. ${explain(error)}`);
  }
}

function count() {
  const all = plural(cards.length, "position");
  byId("deck-state").textContent = due.size
    ? `${due.size} to try, of ${all}.`
    : `None is due. Practise any of your ${all}.`;
  byId("next").classList.toggle("primary", isAnswered);
}

byId("next").onclick = () => {
  const after = cards.indexOf(card) + 1;
  const inTurn = [...cards.slice(after), ...cards.slice(0, after)];
  card = inTurn.find((one) => due.has(one)) ?? inTurn[0];
  show();
};
show();
