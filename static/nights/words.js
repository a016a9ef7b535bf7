// What a night's page says.
import { formatNumber } from "../arcade/dom.js";
import { localTime } from "../arcade/time.js";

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
 * @typedef {object} Viewer
 * @property {number | null} id
 * @property {string} name
 * @property {boolean} removed
 * @property {boolean} is_guest
 * @property {boolean} is_visitor
 * @property {boolean} may_run
 * @property {{id: number, name: string}[]} may_admit
 *
 * @typedef {object} Scene
 * @property {string} id
 * @property {string} title
 * @property {"lobby" | "countdown" | "heat" | "over"} phase
 * @property {number} heat
 * @property {number} heats
 * @property {number[]} goals
 * @property {string} starts_at
 * @property {string} now
 * @property {number} lead_ms
 * @property {boolean} doors_open
 * @property {boolean} weekly
 * @property {number} finalists
 * @property {number} player_count
 * @property {number} playing_count
 * @property {number} winner_count
 * @property {number | null} own From a socket, in place of `you`.
 * @property {boolean} takes_guests
 * @property {Player[]} players
 * @property {{player: number, name: string, cells: number[], score: number, round: number}[]} boards
 * @property {Viewer} you
 */

/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) => `${formatNumber(count)} ${noun}${count === 1 ? "" : "s"}`;

/** Keeps a right-to-left name from reordering the words round it. @param {{name: string}} player */
export const named = (player) => `\u2068${player.name}\u2069`;

/** @param {Scene} night */
export const isTooLate = (night) => night.phase === "heat" && night.heat === night.heats;

/** @param {Scene} night */
export function stage(night) {
  const isOn = night.phase === "countdown" || night.phase === "heat";
  const title = `\u2068${night.title}\u2069`;
  if (isOn)
    return `${title} · heat ${night.heat} of ${night.heats} · to ${night.goals[night.heat - 1]}`;
  return night.weekly ? `${title} · every week` : title;
}

/** @type {(night: Scene, seconds: number) => string} */
export function headline(night, seconds) {
  if (night.phase === "over") {
    if (night.winner_count > 1) return `${night.winner_count} players share the night`;
    const prize = night.finalists ? "final" : "night";
    return night.winner_count
      ? `${named(night.players[0])} wins the ${prize}`
      : "This night was not played";
  }
  if (night.phase !== "lobby") {
    return seconds > 0 ? `Heat ${night.heat} starts in ${seconds}` : `Heat ${night.heat} is on`;
  }
  if (seconds <= 0) return "It starts once two players are here";
  if (seconds >= 3600) return `Starts ${localTime(night.starts_at)}`;
  return `Starts in ${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

/** @type {(night: Scene, you: Player | undefined, isPlayersPage: boolean) => string} */
export function detail(night, you, isPlayersPage) {
  if (night.phase === "over") return localTime(night.starts_at);
  if (isPlayersPage && night.you.removed) return "You have been removed from this night.";
  if (night.phase !== "heat") {
    if (you)
      return "You are in. Be on this page when it starts, and your board will open by itself.";
    const [first, last] = [night.goals[0], night.goals.at(-1)];
    const goals = first === last ? ` to ${first}` : `, from ${first} up to ${last}`;
    const final = night.finalists
      ? ` It is for the season's top ${night.finalists}, and its winner is the champion.`
      : "";
    return `${counted(night.heats, "race")}${goals}, with the same tiles for everyone.${final}`;
  }
  const playing = `${night.playing_count} still playing.`;
  if (!isPlayersPage || (you?.moves ?? null) !== null) return playing;
  if (isTooLate(night)) return `${playing} The last heat began without you, but you can watch.`;
  return you ? `${playing} You are in the next heat.` : playing;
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
