// The coach's curve and review, under the replay of a game record. See solo/coach.html.
import { byId, pageData } from "../arcade/dom.js";
import { gettext } from "../arcade/language.js";
import { UNTURNED } from "../duels/turn.js";
import { Coach } from "../review/coach.js";
import { drawOdds } from "../review/odds.js";
import { awaitOpinion } from "../review/opinion.js";
import { explain } from "../review/requests.js";

/** @param {import("../duels/replay-player.js").ReplayPlayer} player */
export async function showCoach(player) {
  if (!byId("coach-panel")) return;
  const page = pageData("coached");
  const coach = new Coach(Object.assign(player, { turn: UNTURNED }), page, () => {});
  byId("coach-panel").hidden = false;
  const opinion = await awaitOpinion(page.api, (error) =>
    coach.say(gettext("The coach cannot be reached"), explain(error)),
  );
  if (!opinion) return;
  coach.show(opinion.seats);
  byId("odds").hidden = false;
  drawOdds(byId("odds"), opinion, {
    ...page,
    onMark: (_, round) => {
      player.jumpTo(round);
      coach.show(opinion.seats);
      byId("lesson").scrollIntoView({ block: "nearest" });
    },
  });
  // A link to the coach could not scroll that far while the page was short.
  const liesBelow = byId("coach").offsetTop > byId("board").offsetTop;
  if (location.hash === "#coach" && liesBelow) byId("coach").scrollIntoView();
}
