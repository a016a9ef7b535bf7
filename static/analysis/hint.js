// Fills in analysis/hint.html: the best move at a replay's move on show, and the way to analyse it.
import { Refusal } from "../arcade/api.js";
import { byId, element } from "../arcade/dom.js";
import { gettext } from "../arcade/language.js";
import { later } from "../arcade/visit.js";
import { DIRECTIONS, slide } from "../duels/rules.js";
import { chanceInWords } from "../review/chance.js";
import { heading } from "../review/parts.js";
import { addressOf } from "./code.js";
import { analyse } from "./engine.js";

/**
 * @typedef {{best: string, goal: number, chance: string | null}} Advice
 * @typedef {(cells: number[], round: number) => Promise<Advice | null>} Adviser
 */

const RESTED_MS = 200; // So that scrubbing, or a held key, asks nothing on its way.

/** @type {Adviser} */
export async function byTheEngine(cells) {
  const { best, goal, is_beyond, moves } = await analyse(cells);
  return { best, goal, chance: is_beyond ? null : chanceInWords(moves[best].chance) };
}

/**
 * @param {import("../duels/replay-player.js").ReplayPlayer} player
 * @param {number} seat
 * @param {Adviser} [advise]
 */
export function showBestMove(player, seat, advise = byTheEngine) {
  const [root, { turn }] = [byId(`best-move-${seat}`), player.boards[seat]];
  const words = root.firstElementChild;
  /** @type {number[] | null} The position that the words are about, or soon will be. */
  let asked = null;

  /** @param {Advice} advice */
  const inWords = ({ best, goal, chance }) => [
    element("b", {}, gettext("Best: %(direction)s", { direction: heading(turn.shown(best)) })),
    " ",
    element(
      "span",
      {},
      chance
        ? gettext("%(chance)s to make %(tile)s", { chance, tile: goal })
        : gettext("Its chance is unknown"),
    ),
  ];

  /** @param {number[]} cells */
  async function ask(cells) {
    const round = Math.min(player.round, player.positions[seat].length - 1);
    const said = await advise(cells, round).then((advice) => (advice ? inWords(advice) : []), why);
    if (cells === asked) words.replaceChildren(...said);
  }

  /** @type {ReturnType<typeof later>} */
  let timer;
  player.addEventListener("change", () => {
    const { cells } = player.at(seat, player.round);
    const canMove = DIRECTIONS.some((direction) => slide(cells, direction));
    // On a blocked board there is nothing to analyse, so the link leads to the move before.
    const toAnalyse = canMove ? cells : player.positions[seat].at(-2).cells;
    root.setAttribute("href", addressOf(turn.cells(toAnalyse)));
    if (cells === asked) return;
    clearTimeout(timer);
    words.replaceChildren(canMove ? "" : gettext("No move is left."));
    asked = !player.isPlaying && canMove ? cells : null;
    if (asked) timer = later(() => ask(cells), RESTED_MS);
  });
  root.hidden = false;
}

/** The analysis board says more. @param {unknown} error */
function why(error) {
  const isClosed = error instanceof Refusal && Reflect.get(error, "code") === "analysis_closed";
  return [isClosed ? gettext("Finish your game first") : gettext("No answer from the engine")];
}
