// Steps through a solo game, and keeps up with one that is still being played.
import { get } from "../arcade/api.js";
import { byId, formatNumber, pageData } from "../arcade/dom.js";
import { gettext } from "../arcade/language.js";
import { refreshLiveParts } from "../arcade/refresh.js";
import { host } from "../arcade/visit.js";
import { BoardView } from "../duels/board.js";
import { directionName } from "../duels/names.js";
import { ReplayPlayer } from "../duels/replay-player.js";

const SOONEST_POLL_MS = 500;
const LATEST_POLL_MS = { playing: 3000, over: 15_000 };

let game = pageData("replay");
const player = new ReplayPlayer([new BoardView(byId("board"))], game.start);

player.addEventListener("change", () => {
  const { score, direction } = player.at(0, player.round);
  const caption = player.round ? gettext("Move %(move)s of %(moves)s: %(direction)s.", { move: formatNumber(player.round), moves: formatNumber(player.length), direction: directionName(direction) }) : gettext("The start.");
  byId("caption").textContent = caption;
  byId("score").textContent = formatNumber(score);
  byId("scrubber").setAttribute("aria-valuetext", [caption, gettext("Score %(score)s.", { score })].join(" "));
});

/** Asked for, since a hidden agent's game is on no socket. Returns whether it had moved on. */
async function catchUp() {
  const latest = await get(`/games/2048/api/games/${game.game_id}?after=${player.length}`);
  if (latest.status !== game.status || latest.review !== game.review) refreshLiveParts();
  game = latest;
  if (!latest.moves.length) return false;
  player.addMoves(0, latest.moves);
  return true;
}

async function follow() {
  for (let wait = SOONEST_POLL_MS; ; ) {
    await new Promise((resolve) => setTimeout(resolve, wait));
    if (document.hidden) continue;
    const hasMoved = await catchUp().catch((error) => error.status === 404 && host.reload());
    const longest = LATEST_POLL_MS[game.status === "playing" ? "playing" : "over"];
    wait = hasMoved ? SOONEST_POLL_MS : Math.min(1.5 * wait, longest);
  }
}

player.addMoves(0, game.moves);
player.jumpTo(player.length);
follow();
