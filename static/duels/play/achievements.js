// The part of the result that is the player's own: their best, rank and rating.
import { get } from "../../arcade/api.js";
import { byId, copyField, element, formatNumber } from "../../arcade/dom.js";

/**
 * @typedef {object} Achievements As leaderboards/achievements.py gives them.
 * @property {{value: number, is_new: boolean, unit: string} | null} best
 * @property {{rank: number, players: number, url: string} | null} rank
 * @property {{value: number, change: number, provisional: boolean} | null} rating
 * @property {string | null} share_text
 */

/**
 * @param {string} name
 * @param {string | Node} figure
 * @param {string} caption
 * @param {boolean} [isProud]
 */
function showFeat(name, figure, caption, isProud = false) {
  const feat = byId(`feat-${name}`);
  feat.replaceChildren(element("strong", {}, figure), element("span", {}, caption));
  feat.classList.toggle("proud", isProud);
  feat.hidden = false;
}

/** @param {string} duelId */
export async function showAchievements(duelId) {
  /** @type {Achievements} */
  const { best, rank, rating, share_text } = await get(`/api/v1/duels/${duelId}/achievements`);
  if (best) {
    const figure = `${formatNumber(best.value)}${best.unit === "moves" ? " moves" : ""}`;
    showFeat("best", figure, best.is_new ? "Personal best!" : "Your best", best.is_new);
  }
  if (rank) {
    const link = element("a", { href: rank.url }, `#${formatNumber(rank.rank)}`);
    showFeat("rank", link, `of ${formatNumber(rank.players)}`);
  }
  if (rating) {
    const change = `${rating.change < 0 ? "−" : "+"}${Math.abs(rating.change)}`;
    const figure = `${rating.value}${rating.provisional ? "?" : ""}`;
    showFeat("rating", figure, `Rating ${change}`, rating.change > 0);
  }
  if (share_text) {
    const [field, button] = [byId("share-text"), byId("copy-result")];
    field.textContent = share_text;
    field.setAttribute("rows", `${share_text.split("\n").length}`);
    button.onclick = () => copyField(field, button);
    byId("result-share").hidden = false;
  }
}
