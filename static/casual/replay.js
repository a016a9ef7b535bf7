// Steps through a casual game.
import { pageData } from "../arcade/dom.js";
import { followAddress } from "../duels/replay-address.js";
import { showCoach } from "../solo/coach.js";
import { playbackOf } from "../solo/playback.js";
import { countOf, moveAt } from "./record.js";

const { start, moves, ...size } = pageData("record");
const player = playbackOf(start, size);
player.addMoves(
  0,
  Array.from({ length: countOf(moves) }, (_, round) => moveAt(moves, round)),
);
followAddress(player, player.length);
showCoach(player);
