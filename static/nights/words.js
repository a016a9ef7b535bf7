// What a night's page says.
import { formatNumber } from "../arcade/dom.js";
import { gettext, ngettext } from "../arcade/language.js";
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
 * @property {string | null} [next_week]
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

/** Keeps a right-to-left name from reordering the words round it. @param {{name: string}} player */
export const named = (player) => `\u2068${player.name}\u2069`;

/** @param {Scene} night */
export const isTooLate = (night) => night.phase === "heat" && night.heat === night.heats;

/** @param {Scene} night */
const isWalkover = (night) => night.finalists > 0 && !night.players[1]?.points;

/** @param {Scene} night */
export function stage(night) {
  const isOn = night.phase === "countdown" || night.phase === "heat";
  const title = `\u2068${night.title}\u2069`;
  if (!isOn) return night.weekly ? [title, gettext("every week")].join(" · ") : title;
  const { heat, heats, goals } = night;
  return gettext("%(title)s · race %(heat)s of %(heats)s · to %(goal)s", {
    title,
    heat,
    heats,
    goal: goals[heat - 1],
  });
}

/** @type {(night: Scene, seconds: number) => string} */
export function headline(night, seconds) {
  if (night.phase === "over") {
    if (night.winner_count > 1)
      return ngettext(
        "%(count)s player shares the night",
        "%(count)s players share the night",
        night.winner_count,
      );
    if (!night.heat) return gettext("This night was not played");
    if (!night.winner_count) return gettext("No result of this night stands");
    const name = named(night.players[0]);
    return night.finalists && !isWalkover(night)
      ? gettext("%(name)s wins the final", { name })
      : gettext("%(name)s wins the night", { name });
  }
  if (night.phase !== "lobby") {
    const { heat } = night;
    return seconds > 0
      ? gettext("Race %(heat)s starts in %(seconds)s", { heat, seconds })
      : gettext("Race %(heat)s is on", { heat });
  }
  if (seconds <= 0) return gettext("It starts once two players are here");
  if (seconds >= 3600) return gettext("Starts %(date)s", { date: localTime(night.starts_at) });
  const time = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
  return gettext("Starts in %(time)s", { time });
}

/** @type {(night: Scene, you: Player | undefined, isPlayersPage: boolean) => string} */
export function detail(night, you, isPlayersPage) {
  if (isPlayersPage && night.you.removed) return gettext("You have been removed from this night.");
  if (night.phase === "over")
    return isWalkover(night)
      ? gettext("Fewer than two scored, so the season's table decides the champion.")
      : localTime(night.starts_at);
  if (night.phase !== "heat") {
    if (you)
      return gettext(
        "You are in. Be on this page when it starts, and your board will open by itself.",
      );
    const [first, last] = [night.goals[0], night.goals.at(-1)];
    const races =
      first === last
        ? ngettext(
            "%(count)s race to %(goal)s, with the same tiles for everyone.",
            "%(count)s races to %(goal)s, with the same tiles for everyone.",
            night.heats,
            { goal: first },
          )
        : ngettext(
            "%(count)s race, from %(first)s up to %(last)s, with the same tiles for everyone.",
            "%(count)s races, from %(first)s up to %(last)s, with the same tiles for everyone.",
            night.heats,
            { first, last },
          );
    if (!night.finalists) return races;
    const final = gettext(
      "It is for the season's top %(finalists)s, and its winner is the champion.",
      { finalists: night.finalists },
    );
    return `${races} ${final}`;
  }
  const playing = ngettext(
    "%(count)s still playing.",
    "%(count)s still playing.",
    night.playing_count,
  );
  if (!isPlayersPage || (you?.moves ?? null) !== null) return playing;
  if (isTooLate(night))
    return [playing, gettext("The last race began without you, but you can watch.")].join(" ");
  return you ? [playing, gettext("You are in the next race.")].join(" ") : playing;
}

/** A player's line in the standings. @type {(night: Scene, player: Player) => string} */
export function progress(night, player) {
  if (player.playing) return gettext("On move %(move)s", { move: player.moves + 1 });
  const latest = night.phase === "countdown" ? night.heat - 1 : night.heat;
  const finish = player.finishes.find(({ number }) => number === latest);
  if (!finish)
    return player.moves === null
      ? ""
      : ngettext("Done after %(count)s move", "Done after %(count)s moves", player.moves);
  return finish.points ? `${result(night, finish)} · +${finish.points}` : result(night, finish);
}

/** @type {(night: Scene, finish: Finish) => string} */
export function result(night, { number, ending, moves, score }) {
  const values = { goal: night.goals[number - 1], score: formatNumber(score) };
  if (ending === "summit")
    return ngettext("%(goal)s in %(count)s move", "%(goal)s in %(count)s moves", moves, values);
  if (ending === "blocked") return gettext("Game over, scoring %(score)s", values);
  if (ending === "out_of_time") return gettext("Out of time, scoring %(score)s", values);
  return gettext("Stopped, scoring %(score)s", values);
}
