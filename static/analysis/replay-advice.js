// Whose word a duel's replay takes for the best move.
import { percent } from "../review/parts.js";
import { read } from "../review/requests.js";
import { analyse } from "./engine.js";
import { byTheEngine } from "./hint.js";

/** @typedef {{direction: string, summit_chance?: number}} Candidate */

/**
 * Nobody's until the duel is over. On a Summit it is that of the peak's own network, with the very
 * chance that the curve shows.
 * @param {string} api The path of a duel or an import.
 * @param {{ended: unknown, goal: number | null, seats: {moves: number}[]}} summary
 * @param {number} seat
 * @param {() => Promise<number[][] | undefined>} curves
 * @returns {import("./hint.js").Adviser}
 */
export function adviserOf(api, { ended, goal, seats }, seat, curves) {
  if (!ended) return async () => null;
  if (!goal) return byTheEngine;
  return async (cells, round) => {
    if (round >= seats[seat].moves) return null; // This board made no move from here.
    /** @type {{candidates: Candidate[]}} */
    const { candidates } = await read(`${api}/lab?round=${round}&seat=${seat}`);
    const [best] = candidates.sort((one, other) => other.summit_chance - one.summit_chance);
    const chance = (await curves())?.[seat]?.[round] ?? best.summit_chance;
    // Of a move of Jev's, the lab has only what Jev said.
    const direction = "summit_chance" in best ? best.direction : (await analyse(cells)).best;
    return { best: direction, goal, chance: chance === undefined ? null : percent(chance) };
  };
}
