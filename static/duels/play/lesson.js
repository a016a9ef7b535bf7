// The lesson in the result dialog. A player's never leaves the page, which a night may yet need.
import { byId, element, formatNumber, pageData } from "../../arcade/dom.js";
import { formatDecimal, gettext, ngettext } from "../../arcade/language.js";
import { host, pause } from "../../arcade/visit.js";
import { Lesson, reasonFor, scaleOf } from "../../review/lesson.js";
import { drawOdds, STRONGER, sayUnlucky, TOO_SAFE } from "../../review/odds.js";
import { awaitOpinion } from "../../review/opinion.js";
import { BoardView } from "../board.js";
import { turnFor } from "../turn.js";

const LOOK_MS = 50;

/** @typedef {import("../../review/opinion.js").Mistake} Mistake */
/** @typedef {import("../../review/opinion.js").Review} Review */
/** @typedef {import("../turn.js").Turn} Turn */
/** @typedef {{id: string, seat: number | null, format: string, you: {name: string}, opponent: {name: string} | null}} Duel */

/**
 * A player gets their own board's odds and costliest move, and a spectator everyone's odds.
 * @param {Duel} duel
 * @param {() => boolean} mayAsk
 */
export async function showLesson({ id, seat, format, you, opponent }, mayAsk) {
  byId("takeaway").hidden = false;
  while (!mayAsk()) await pause(LOOK_MS);
  const opinion = await awaitOpinion(`/api/v1/duels/${id}`);
  if (!opinion) {
    byId("takeaway-wait").textContent = gettext("The coach cannot review this game.");
    return;
  }
  byId("takeaway-wait").hidden = true;
  const place = byId("result-odds");
  // Learn spares a newcomer the odds, which are an expert's.
  const hasOdds = seat === null || !pageData("on-the-path");
  place.hidden = !hasOdds;
  if (seat === null) {
    drawOdds(place, opinion, {
      names: [you.name, opponent?.name],
      seat,
      onMark: (_, round) => host.go(`/duels/${id}/replay?round=${round}#coach`),
    });
    return;
  }

  const review = opinion.seats[seat];
  const [mistake] = review.mistakes;
  showCostliest(review, mistake, turnFor(format));
  if (!hasOdds) return;
  sayUnlucky(byId("result-unlucky"), review);
  const { assumes, curves, goals } = opinion.odds;
  const own = {
    seats: [{ ...review, mistakes: review.mistakes.slice(0, 1) }],
    odds: { assumes, curves: [curves[seat]], goals: [goals?.[seat]] },
  };
  drawOdds(place, own, { names: [you.name], seat: 0, onMark: () => byId("try-again").click() });
  if (review.accuracy === null) return;
  const accuracy = gettext("Accuracy %(accuracy)s", {
    accuracy: formatDecimal(review.accuracy, 1),
  });
  place.firstElementChild.append(element("span", { className: "muted" }, accuracy));
}

/**
 * @param {number} choices
 * @param {number | null} accuracy
 */
function accuracyInWords(choices, accuracy) {
  if (!choices) return gettext("The game ended before you had a choice to make.");
  if (accuracy === null) return TOO_SAFE;
  return ngettext(
    "The coach checked %(count)s of your choices, and gives it %(accuracy)s out of 100.",
    "The coach checked %(count)s of your choices, and gives them %(accuracy)s out of 100.",
    choices,
    { accuracy: formatDecimal(accuracy, 1) },
  );
}

/**
 * @param {Review} review
 * @param {Mistake | undefined} mistake
 * @param {Turn} turn
 */
function showCostliest({ choices, accuracy, is_stronger: isStronger }, mistake, turn) {
  byId("costliest").hidden = false;
  byId("costliest-board").hidden = byId("try-again").hidden = !mistake;
  if (isStronger) {
    [byId("costliest-title").textContent, byId("costliest-text").textContent] = STRONGER;
    return;
  }
  if (!mistake) {
    byId("costliest-title").textContent = choices
      ? gettext("No costly move")
      : gettext("No move to judge");
    byId("costliest-text").textContent = accuracyInWords(choices, accuracy);
    return;
  }
  const move = formatNumber(mistake.round + 1);
  new BoardView(byId("costliest-board"), gettext("Before move %(move)s", { move }), turn).show(
    mistake.cells,
  );
  byId("costliest-title").textContent = gettext("Move %(move)s cost the most", { move });
  byId("costliest-text").textContent = pageData("on-the-path")
    ? reasonFor(mistake, turn)
    : scaleOf(mistake).fall;

  const lesson = new Lesson({});
  byId("try-again").onclick = () => {
    byId("second-try").hidden = false;
    lesson.pose(mistake, turn);
    lesson.explain((direction) =>
      gettext("Move %(move)s: you played %(direction)s", { move, direction }),
    );
    lesson.start(gettext("Find a better move. Swipe the board, or use the arrows."));
    dialog.scrollTop = 0;
  };
  byId("leave-try").onclick = () => {
    byId("second-try").hidden = true;
    byId("try-again").focus();
  };
  const dialog = byId("second-try").closest("dialog");
  dialog.addEventListener("close", () => {
    byId("second-try").hidden = true;
  });
}
