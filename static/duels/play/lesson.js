// The lesson in the result dialog.
import { byId } from "../../arcade/dom.js";
import { host } from "../../arcade/visit.js";
import { drawOdds } from "../../review/odds.js";
import { awaitOpinion } from "../../review/opinion.js";

/** @param {{id: string, seat: number | null, goal: number | null, you: {name: string}, opponent: {name: string} | null}} duel */
export async function showLesson({ id, seat, goal, you, opponent }) {
  const place = byId("result-odds");
  place.hidden = !goal;
  const opinion = await awaitOpinion(`/api/v1/duels/${id}`);
  place.hidden = !opinion?.odds;
  if (place.hidden) return;
  drawOdds(place, opinion, {
    names: seat ? [opponent.name, you.name] : [you.name, opponent?.name],
    seat,
    onMark: (_, round) => host.go(`/duels/${id}/replay?round=${round}#coach`),
  });
}
