import { BoardView } from "../duels/board.js";
import { byId, formatNumber, pageData } from "./dom.js";
import { gettext, ngettext } from "./language.js";
import { LiveSocket } from "./live.js";

function followFeaturedDuel(duel) {
  const showers = ["you", "opponent"].filter((key) => duel[key]).map((key) => {
    const side = document.querySelector(`#featured [data-side=${key}]`);
    const view = new BoardView(side.querySelector(".board"), duel[key].name);
    let shownRound = duel[key].round;
    view.show(duel[key].cells);
    return ({ [key]: { round, last_move, cells, score, status } }) => {
      if (round === shownRound + 1) view.slide(last_move);
      view.show(cells);
      shownRound = round;
      side.querySelector(".figure").textContent =
        status === "summit" ? ngettext("%(count)s move", "%(count)s moves", round)
        : duel.goal ? ngettext("%(count)s point", "%(count)s points", score)
        : formatNumber(score);
    };
  });
  const socket = new LiveSocket(`/ws/duels/${duel.id}`, {
    onMessage(message) {
      if (message.type !== "snapshot") return;
      showers.forEach((show) => show(message));
      const verdict = document.querySelector("#featured .verdict");
      verdict.textContent = message.verdict.text;
      verdict.hidden = Boolean(message.opponent) && ["waiting", "your_move"].includes(message.verdict.kind);
      if (!message.head) return;
      socket.close();
      document.querySelector("#featured .accent").textContent = gettext("Just ended");
    },
  });
}

const featured = byId("featured-duel") && pageData("featured-duel");
if (featured && !featured.head) followFeaturedDuel(featured);
