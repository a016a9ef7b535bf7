// The part of the result that is the player's own: their best, rank and rating.
import { get, send } from "../../arcade/api.js";
import { openDialog } from "../../arcade/dialog.js";
import { byId, copyField, element, formatNumber } from "../../arcade/dom.js";
import { gettext, ngettext, pgettext } from "../../arcade/language.js";

/**
 * @typedef {object} Achievements As leaderboards/achievements.py gives them.
 * @property {{value: number, is_new: boolean, unit: string} | null} best
 * @property {{rank: number, players: number, url: string} | null} rank
 * @property {{value: number, change: number, provisional: boolean} | null} rating
 * @property {string | null} share_text
 * @property {{progress: number, is_furthest: boolean, stars: string[], picture: string | null} | null} climb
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

/**
 * @param {string} path
 * @param {Promise<void> | null} resultShown
 */
async function offerPicture(path, resultShown) {
  byId("summit-picture").setAttribute("src", path);
  byId("save-picture").setAttribute("href", path);
  byId("open-picture").hidden = false;
  resultShown?.then(() => openDialog(byId("first-summit")));
  if (!navigator.canShare) return;
  const picture = await (await send(path)).blob();
  const files = [new File([picture], path.split("/").at(-1), { type: picture.type })];
  byId("share-picture").hidden = !navigator.canShare({ files });
  byId("share-picture").onclick = () => navigator.share({ files }).catch(() => {}); // They cancelled.
}

/**
 * @param {string} duelId
 * @param {Promise<void> | null} resultShown Given if the summit was made on this very visit.
 */
export async function showAchievements(duelId, resultShown) {
  /** @type {Achievements} */
  const { best, climb, rank, rating, share_text } = await get(
    `/api/v1/duels/${duelId}/achievements`,
  );
  if (climb?.stars.length) {
    const { length } = climb.stars;
    const stars = element(
      "span",
      { role: "img", ariaLabel: ngettext("%(count)s of 3 stars", "%(count)s of 3 stars", length) },
      "★".repeat(length).padEnd(3, "☆"),
    );
    showFeat("climb", stars, climb.stars.at(-1), true);
  } else if (climb) {
    showFeat(
      "climb",
      gettext("%(percent)s%%", { percent: climb.progress }),
      // Translators: These stand under a percentage, and say how near the goal a race came.
      climb.is_furthest ? gettext("to the goal. Your best!") : gettext("to the goal"),
      climb.is_furthest,
    );
  }
  if (climb?.picture) offerPicture(climb.picture, resultShown).catch(() => {}); // It can still be saved.
  if (best) {
    const figure =
      best.unit === "moves"
        ? ngettext("%(count)s move", "%(count)s moves", best.value)
        : formatNumber(best.value);
    showFeat(
      "best",
      figure,
      best.is_new ? gettext("Personal best!") : gettext("Your best"),
      best.is_new,
    );
  }
  byId("feat-rank").hidden = true;
  if (rank) {
    const link = element(
      "a",
      { href: rank.url },
      pgettext("rank", "#%(rank)s", { rank: formatNumber(rank.rank) }),
    );
    // Translators: Under a rank, as in "#3 of 120".
    const caption = gettext("of %(players)s", { players: formatNumber(rank.players) });
    showFeat("rank", link, caption);
  }
  if (rating) {
    const change = `${rating.change < 0 ? "−" : "+"}${Math.abs(rating.change)}`;
    const figure = `${rating.value}${rating.provisional ? "?" : ""}`;
    showFeat("rating", figure, gettext("Rating %(change)s", { change }), rating.change > 0);
  }
  if (share_text) {
    const [field, button] = [byId("share-text"), byId("copy-result")];
    field.textContent = share_text;
    field.setAttribute("rows", `${share_text.split("\n").length}`);
    button.onclick = () => copyField(field, button);
    byId("result-share").hidden = false;
  }
}
