// What a night's page says.
import { formatNumber } from "../arcade/dom.js";

/**
 * @typedef {object} Finish
 * @property {number} number Of the heat.
 * @property {string} ending
 * @property {number} moves
 * @property {number} score
 * @property {number | null} points
 * @property {string | null} replay
 *
 * @typedef {object} Player
 * @property {number} id
 * @property {string} name
 * @property {boolean} guest
 * @property {number} rank
 * @property {number} points
 * @property {Finish[]} finishes
 * @property {number | null} moves
 * @property {boolean} playing
 *
 * @typedef {object} Scene
 * @property {string} id
 * @property {"lobby" | "countdown" | "heat" | "over"} phase
 * @property {number} heat
 * @property {number} heats
 * @property {number[]} goals
 * @property {string} starts_at
 * @property {string} now
 * @property {boolean} doors_open
 * @property {boolean} takes_guests
 * @property {Player[]} players
 * @property {{player: number, cells: number[], score: number, round: number}[]} boards
 * @property {{id: number | null, removed: boolean, is_maker: boolean, is_guest: boolean}} you
 */

/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) => `${formatNumber(count)} ${noun}${count === 1 ? "" : "s"}`;

/** Keeps a right-to-left name from reordering the words round it. @param {Player} player */
export const named = (player) => `\u2068${player.name}\u2069`;

/** @param {string} moment */
export const localTime = (moment) =>
  new Date(moment).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });

/** @param {Scene} night */
export const winners = (night) => night.players.filter(({ rank, points }) => rank === 1 && points);

/** @param {Scene} night */
export function stage(night) {
  const isOn = night.phase === "countdown" || night.phase === "heat";
  return isOn
    ? `Game night · heat ${night.heat} of ${night.heats} · to ${night.goals[night.heat - 1]}`
    : "Game night";
}

/** @type {(night: Scene, seconds: number) => string} */
export function headline(night, seconds) {
  if (night.phase === "over") {
    const best = winners(night);
    if (best.length > 1) return `${best.length} players share the night`;
    return best.length ? `${named(best[0])} wins the night` : "This night was not played";
  }
  if (night.phase !== "lobby") {
    return seconds > 0 ? `Heat ${night.heat} starts in ${seconds}` : `Heat ${night.heat} is on`;
  }
  if (seconds <= 0) return night.players.length < 2 ? "Waiting for players" : "About to start";
  if (seconds >= 3600) return `Starts ${localTime(night.starts_at)}`;
  return `Starts in ${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

/** @type {(night: Scene, you: Player | undefined) => string} */
export function detail(night, you) {
  if (night.phase === "over") return localTime(night.starts_at);
  if (night.you.removed) return "You have been removed from this night.";
  if (night.phase !== "heat") {
    if (you) return "You are in. Keep this page open, and your board will open by itself.";
    const [first, last] = [night.goals[0], night.goals.at(-1)];
    const goals = first === last ? ` to ${first}` : `, from ${first} up to ${last}`;
    return `${counted(night.heats, "race")}${goals}, with the same tiles for everyone.`;
  }
  const playing = `${night.players.filter((player) => player.playing).length} still playing.`;
  const hasNext = night.heat < night.heats;
  if (you?.moves === null && hasNext) return `${playing} You are in the next heat.`;
  return playing;
}

/** A player's line in the standings. @type {(night: Scene, player: Player) => string} */
export function progress(night, player) {
  if (player.playing) return `On move ${player.moves + 1}`;
  const latest = night.phase === "countdown" ? night.heat - 1 : night.heat;
  const finish = player.finishes.find(({ number }) => number === latest);
  if (!finish) return player.moves === null ? "" : `Done after ${counted(player.moves, "move")}`;
  return `${result(night, finish)}${finish.points ? ` · +${finish.points}` : ""}`;
}

/** @type {(night: Scene, finish: Finish) => string} */
export function result(night, { number, ending, moves, score }) {
  const how = { blocked: "Blocked", out_of_time: "Out of time" }[ending] ?? "Stopped";
  return ending === "summit"
    ? `${night.goals[number - 1]} in ${moves} moves`
    : `${how}, scoring ${formatNumber(score)}`;
}
