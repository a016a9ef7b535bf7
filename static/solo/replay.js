// Steps through a solo game, and keeps up with one that is still being played.
import { get } from "../arcade/api.js";
import { pageData } from "../arcade/dom.js";
import { refreshLiveParts } from "../arcade/refresh.js";
import { host } from "../arcade/visit.js";
import { followAddress } from "../duels/replay-address.js";
import { showCoach } from "./coach.js";
import { playbackOf } from "./playback.js";

const SOONEST_POLL_MS = 500;
const LATEST_POLL_MS = { playing: 3000, over: 15_000 };

let game = pageData("replay");
const player = playbackOf(game.start);

/** Asked for, since a hidden agent's game is on no socket. Returns whether it had moved on. */
async function catchUp() {
  const latest = await get(`/games/2048/api/games/${game.game_id}?after=${player.length}`);
  if (latest.status !== game.status || latest.review !== game.review) refreshLiveParts();
  if (game.status === "playing" && latest.status !== "playing") showCoach(player);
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
if (game.status === "playing") player.jumpTo(player.length);
else {
  followAddress(player, player.length);
  showCoach(player);
}
follow();
