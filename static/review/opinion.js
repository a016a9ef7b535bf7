// The coach's opinion of a game, which takes a moment to be ready.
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
 * @property {number} cost
 * @property {string[]} good The moves that would have been no mistake.
 * @property {Measure} measure Only a deck's cards from before 0.4.0 have any but "chance".
 * @property {number} [goal] The tile that the chance is of.
 * @property {string | null} reason
 * @property {string} [pattern] The reason, with blanks for the names of its moves.
 * @property {number[]} [marks] The cells that the reason speaks of, after the slide that was played.
 * @property {number} [horizon]
 * @property {Record<string, {cells: number[]} & Partial<Record<Measure, number>>>} directions
 *
 * @typedef {object} Review
 * @property {number | null} accuracy
 * @property {number} choices
 * @property {Mistake[]} mistakes
 * @property {boolean} [is_stronger]
 * @property {[number, number]} [only_rounds]
 * @property {{round: number, tile: number, before: number, after: number, risk: number} | null} [unlucky]
 *
 * @typedef {object} Opinion
 * @property {(Review | null)[]} seats
 * @property {{assumes: string, curves: number[][], goals?: [round: number, tile: number][][]}} odds
 */

const FIRST_POLL_MS = 300;
const SLOWING = 1.6; // A whole night may be asking at once.
const LONGEST_POLL_MS = 5000;

/**
 * Gives null if the site refuses.
 * @param {string} api The path of a duel, an import or a game record.
 * @param {(error: unknown) => void} [onError]
 * @returns {Promise<Opinion | null>}
 */
export async function awaitOpinion(api, onError) {
  for (let wait = FIRST_POLL_MS; ; wait = Math.min(SLOWING * wait, LONGEST_POLL_MS)) {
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
