// Keeps a replay's address a link to the round on show, which Back then returns to.
import { later } from "../arcade/visit.js";

const SETTLED_MS = 350; // Safari allows only so many changes of address.

/**
 * @param {import("./replay-player.js").ReplayPlayer} player
 * @param {number} usual The round to start at, if the address names none.
 */
export function followAddress(player, usual) {
  const asked = Number.parseInt(new URLSearchParams(location.search).get("round"), 10);
  player.jumpTo(Number.isNaN(asked) ? usual : asked);
  /** @type {ReturnType<typeof later>} */
  let timer;
  player.addEventListener("change", () => {
    clearTimeout(timer);
    timer = later(() => {
      const address = new URL(location.href); // The Activity keeps its launch in the query.
      address.searchParams.set("round", String(player.round));
      history.replaceState(history.state, "", address);
    }, SETTLED_MS);
  });
}
