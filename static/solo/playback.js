// Works the board and controls of solo/playback.html, for an agent's game and for a casual one.
import { showBestMove } from "../analysis/hint.js";
import { byId, formatNumber } from "../arcade/dom.js";
import { gettext } from "../arcade/language.js";
import { BoardView } from "../duels/board.js";
import { directionName } from "../duels/names.js";
import { ReplayPlayer } from "../duels/replay-player.js";

/**
 * @param {number[]} start
 * @param {{rows: number, columns: number}} [size]
 */
export function playbackOf(start, size) {
  const view = new BoardView(byId("board"), undefined, undefined, size);
  const player = new ReplayPlayer([view], start);
  player.addEventListener("change", () => {
    const { score, direction } = player.at(0, player.round);
    const caption = player.round
      ? gettext("Move %(move)s of %(moves)s: %(direction)s.", {
          move: formatNumber(player.round),
          moves: formatNumber(player.length),
          direction: directionName(direction),
        })
      : gettext("The start.");
    byId("caption").textContent = caption;
    byId("score").textContent = formatNumber(score);
    byId("scrubber").ariaValueText = [caption, gettext("Score %(score)s.", { score })].join(" ");
  });
  if (view.rows === 4 && view.columns === 4) showBestMove(player, 0);
  return player;
}
