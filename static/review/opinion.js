// The coach's opinion of an ended duel, which takes a moment to be ready.
import { Refusal } from "../arcade/api.js";
import { pause } from "../arcade/visit.js";
import { read } from "./requests.js";

/**
 * @typedef {"survival" | "chance" | "points"} Measure
 * @typedef {object} Mistake
 * @property {number} round
 * @property {number[]} cells
 * @property {string} played
 * @property {string} better
 * @property {Measure} measure
 * @property {string | null} reason
 * @property {number} [horizon]
 * @property {Record<string, {cells: number[]} & Partial<Record<Measure, number>>>} directions
 *
 * @typedef {object} Opinion
 * @property {({accuracy: number | null, mistakes: Mistake[]} | null)[]} seats
 * @property {{assumes: string, curves: number[][]} | null} odds
 */

const FIRST_POLL_MS = 250;
const LONGEST_POLL_MS = 10_000;

/**
 * Gives null if the site refuses.
 * @param {string} api The path of a duel or an import.
 * @param {(error: unknown) => void} [onError]
 * @returns {Promise<Opinion | null>}
 */
export async function awaitOpinion(api, onError) {
  for (let wait = FIRST_POLL_MS; ; wait = Math.min(1.3 * wait, LONGEST_POLL_MS)) {
    try {
      const opinion = await read(`${api}/coach`);
      if (opinion.ready) return opinion;
    } catch (error) {
      onError?.(error);
      if (error instanceof Refusal && Reflect.get(error, "status") < 429) return null;
    }
    await pause(wait);
  }
}
