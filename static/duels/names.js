// What a player reads for the API's codes. Templates have the same in `duel_words`.
import { pgettext } from "../arcade/language.js";

/** @type {Record<string, string>} */
const DIRECTIONS = {
  up: pgettext("direction", "Up"),
  right: pgettext("direction", "Right"),
  down: pgettext("direction", "Down"),
  left: pgettext("direction", "Left"),
};

/** @type {Record<string, string>} */
const LEVELS = {
  easy: pgettext("level", "easy"),
  casual: pgettext("level", "casual"),
  normal: pgettext("level", "normal"),
  skilled: pgettext("level", "skilled"),
  hard: pgettext("level", "hard"),
  harder: pgettext("level", "harder"),
  expert: pgettext("level", "expert"),
  master: pgettext("level", "master"),
};

/** @param {string} direction */
export const directionName = (direction) => DIRECTIONS[direction];

/**
 * A reason of the coach's or the guide's, with its moves named as they look on a turned board.
 * @param {{reason: string | null, pattern?: string}} told
 * @param {{played: string, better: string}} names
 */
export const reasonWith = ({ reason, pattern }, { played, better }) =>
  pattern?.replace("{played}", played).replace("{better}", better) ?? reason ?? "";

/** Jev's highest level is named after it, in any language. @param {string} level */
export const levelName = (level) => LEVELS[level] ?? level;
