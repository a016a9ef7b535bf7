// What the page says of a duel. `duel` is a snapshot whose sides are as the boards show them.
import { byId, formatNumber, pageData } from "../../arcade/dom.js";
import { gettext, locale, ngettext, pgettext } from "../../arcade/language.js";
import { levelName } from "../names.js";

const MILESTONE = 2048;
const PEAK = 8192;
const FEW_MOVES = 50;
const LAST_MOVES = 20;
const SLOW_JEV_MS = 5000;
const IDLE_MS = 60_000;

/** Unicode's isolates keep a right-to-left name from reordering the sentence round it. */
const named = (side) => `\u2068${side.name}\u2069`;
const shortened = (side) => named({ ...side, name: side.name.replace(/^(.{11}).{2,}$/u, "$1…") });

const moves = (count) => ngettext("%(count)s move", "%(count)s moves", count);
const points = (count) => ngettext("%(count)s point", "%(count)s points", count);

export const isPlayer = (duel) => duel.seat !== null;
export const isOver = (duel) => duel.head !== null;
export const isPlaying = (side) => side.status === "playing" && !side.left;
export const hasPeak = (side, duel) => Math.max(...side.cells) >= (duel.goal ?? PEAK);
export const isLearning = (duel) => isPlayer(duel) && pageData("on-the-path");
export const milestone = (side, duel) => (duel.goal ? 0 : [PEAK, MILESTONE].find((tile) => Math.max(...side.cells) >= tile));
export const isAtSummit = (side) => side.status === "summit";
export const wasNeverAccepted = (duel) => isOver(duel) && duel.opponent?.source === null;
export const wasNeverPlayed = (duel) => wasNeverAccepted(duel) && duel.you.round === 0;
export const awaitsJev = ({ you, opponent, status }) =>
  status === "active" && opponent?.kind === "jev" && !opponent.paused && isPlaying(opponent) && (opponent.round < you.round || !isPlaying(you));
export const jevIsSlow = (duel) => awaitsJev(duel) && duel.opponent.stillMs > SLOW_JEV_MS;
const isForFun = (duel) => duel.daily && duel.counts_on !== "daily";
export const isInHeat = (duel) => duel.opponent === null;
export const hasResult = (duel) => isOver(duel) || (isInHeat(duel) && !isPlaying(duel.you));
export const isSettled = (duel) => Boolean(duel.verdict) && !["your_move", "waiting"].includes(duel.verdict.kind);

export const matchup = ({ you, opponent }) => gettext("%(name)s against %(rival)s", { name: you.name, rival: opponent.name });

export function lead(duel) {
  if (duel.status === "waiting") return gettext("Not accepted yet");
  if (duel.goal) return gettext("Race to %(goal)s", { goal: duel.goal });
  if (isInHeat(duel)) return gettext("The highest score leads");
  if (isSettled(duel)) return duel.headline;
  const margin = duel.you.score - duel.opponent.score;
  if (margin === 0) return gettext("Tied");
  const leader = margin < 0 ? duel.opponent : duel.you;
  const values = { name: shortened(leader), points: formatNumber(Math.abs(margin)) };
  if (isPlayer(duel)) return margin > 0 ? gettext("You lead by %(points)s", values) : gettext("You trail by %(points)s", values);
  if (leader.source === "engine") return gettext("The engine leads by %(points)s", values);
  return gettext("%(name)s leads by %(points)s", values);
}

export function movesLeft(duel) {
  const { you, opponent } = duel;
  const left = duel.moves - (isPlaying(you) ? you : (opponent ?? you)).round;
  if (wasNeverPlayed(duel)) return gettext("Never played");
  if (isOver(duel)) return ngettext("Over after %(count)s move", "Over after %(count)s moves", isPlayer(duel) ? you.round : Math.max(you.round, opponent?.round ?? 0));
  if ((duel.goal || isPlayer(duel)) && !isPlaying(you)) return ngettext("%(count)s move made", "%(count)s moves made", you.round);
  if (duel.goal && left > FEW_MOVES) return ngettext("%(made)s of %(count)s move", "%(made)s of %(count)s moves", duel.moves, { made: you.round });
  return ngettext("%(count)s move left", "%(count)s moves left", left);
}

export function tag(side, duel) {
  if (side.source === "agent") return gettext("agent");
  if (side.level) return levelName(side.level);
  if (side.recorded_at) return gettext("recording");
  const isExpected = side.kind === "friend" && side.source && !isOver(duel);
  return isExpected ? (side.present ? pgettext("a friend's presence", "here") : pgettext("a friend's presence", "away")) : "";
}

const loserOf = (duel) => ({ win: duel.opponent, loss: duel.you })[duel.outcome];

function fate(side, duel) {
  if (wasNeverAccepted(duel)) return null;
  // A winner who stops early, once their friend has left, has not given up.
  if (side.left && isInHeat(duel)) return "left";
  if (side.left && (side === loserOf(duel) || !duel.outcome || duel.pairing)) return side.left;
  return side.status;
}

export function stamp(side, duel) {
  return {
    left: pgettext("stamp on a board", "Stopped"),
    resigned: pgettext("stamp on a board", "Resigned"),
    expired: pgettext("stamp on a board", "Expired"),
    summit: pgettext("stamp on a board", "Made it!"),
    blocked: pgettext("stamp on a board", "Game over"),
    move_cap: duel.goal ? pgettext("stamp on a board", "Out of moves") : pgettext("stamp on a board", "Finished"),
    out_of_time: pgettext("stamp on a board", "Out of time"),
    stopped: pgettext("stamp on a board", "Took the win"),
  }[fate(side, duel)];
}

const dayOf = (duel) => new Date(duel.daily).toLocaleDateString(locale, { dateStyle: "medium", timeZone: "UTC" });

export function standing(duel) {
  if (duel.counts_on === "night") return gettext("Game night");
  if (duel.guided) return gettext("Guided");
  if (duel.goal && !duel.daily) return duel.rated ? gettext("Rated") : gettext("Race");
  const isSprint = !duel.goal && duel.moves === pageData("constants").sprintLength;
  if (duel.ranked) return isSprint ? gettext("High score, short") : gettext("High score");
  if (isForFun(duel)) return gettext("Daily, for fun");
  if (duel.daily) return duel.embargoed ? gettext("Daily") : gettext("Daily %(day)s", { day: dayOf(duel) });
  if (duel.opponent.kind === "friend") return isSprint ? gettext("Friendly, short") : pgettext("kind of duel", "Friendly");
  return isSprint ? gettext("Short score duel") : gettext("Score duel");
}

export function situation(duel) {
  const { you, opponent, verdict } = duel;
  if (!verdict || (duel.status === "waiting" && !isPlayer(duel))) return "";
  if (isSettled(duel)) return isPlayer(duel) && isPlaying(you) && !isOver(duel) ? [verdict.text, gettext("Play on if you like.")].join(" ") : verdict.text;
  if (opponent?.paused) return verdict.text;
  if (!isPlayer(duel)) return opponent ? gettext("You are watching, as of the slower player's move.") : verdict.text;
  if (jevIsSlow(duel)) return gettext("Jev is slow to answer. You need not wait for it.");
  if (!isPlaying(you)) return verdict.text;
  if (you.isOutOfTime) return gettext("Your time is up.");
  if (duel.counts_on === "night" && you.stillMs > IDLE_MS / 2) return gettext("Keep moving: a minute without a move freezes your board.");
  const left = duel.moves - you.round;
  if (duel.goal && left <= LAST_MOVES) return ngettext("Your board stops after %(count)s more move.", "Your board stops after %(count)s more moves.", left);
  if (you.stillMs > IDLE_MS && opponent?.source && !duel.can_stop && duel.deadline && !you.clock?.running && !duel.pairing && !duel.guided) {
    const due = new Date(duel.deadline).toLocaleString(locale, { weekday: "long", day: "numeric", month: "short", hour: "numeric", minute: "2-digit" });
    if (opponent.kind !== "friend") return gettext("You can leave and come back. This duel is kept until %(due)s.", { due });
    return gettext("You can leave and come back. Move by %(due)s, or it is a loss.", { due });
  }
  if (isLearning(duel) && !isPlaying(opponent)) {
    return isAtSummit(opponent)
      ? gettext("The engine got there first. Make %(goal)s, and you earn a star.", { goal: duel.goal })
      : gettext("The engine is stuck. Make %(goal)s, and you earn a star.", { goal: duel.goal });
  }
  if ((opponent && !isPlaying(opponent)) || (duel.pairing && !duel.rated)) return verdict.text;
  if (duel.daily && duel.embargoed && duel.msLeft < 30 * 60_000) {
    return gettext("This game ends at midnight UTC, in %(minutes)s min.", { minutes: Math.max(1, Math.ceil(duel.msLeft / 60_000)) });
  }
  if (duel.pairing && you.round < 10) return pairing(duel);
  if (opponent?.source && you.round - opponent.round > 3) return behind(opponent, you.round - opponent.round);
  if (milestone(you, duel)) return gettext("You made %(tile)s! The duel goes on.", { tile: milestone(you, duel) });
  if (opponent?.switched) return gettext("The engine took over from Jev, so this duel counts on no leaderboard.");
  if (you.round < 3 && isForFun(duel)) return gettext("The tiles of %(day)s, for fun. This game counts on no leaderboard.", { day: dayOf(duel) });
  if (you.clock && !you.clock.running) return [aim(duel), gettext("Your clock starts with your first move.")].join(" ");
  if (duel.guided && you.round < 8) return gettext("Swipe to merge equal tiles. Keep your largest tile in its corner, and the other large ones along its edge.");
  if (duel.guided && you.round < 20) return aim(duel);
  if (duel.ranked && you.round < 3) return byId("counts").textContent;
  return you.round < 3 ? gettext("Swipe or use the arrows. Equal tiles merge.") : "";
}

const aim = (duel) => gettext("Build another %(tile)s, then merge towards the corner.", { tile: pageData("missing-tile") });

function behind(side, count) {
  const name = named(side);
  if (side.source === "engine") return ngettext("The engine is %(count)s move behind you.", "The engine is %(count)s moves behind you.", count);
  return ngettext("%(name)s is %(count)s move behind you.", "%(name)s is %(count)s moves behind you.", count, { name });
}

const recordedOn = (side) => new Date(side.recorded_at).toLocaleString(locale, { day: "numeric", month: "short", hour: "numeric", minute: "2-digit" });

function pairing({ you, opponent }) {
  const name = named(opponent);
  let who = gettext("You are racing %(name)s.", { name });
  if (opponent.recorded_at) who = gettext("You are racing a recording, of %(date)s.", { date: recordedOn(opponent) });
  if (opponent.level) who = gettext("You are playing the engine, at the level nearest your rating.");
  return you.clock && !you.clock.running ? [who, gettext("Your clock starts within a minute.")].join(" ") : who;
}

export function rematch(duel) {
  if (duel.pairing) return gettext("Play anyone");
  if (isLearning(duel)) return gettext("Play again");
  if (duel.rematch) return gettext("Join the rematch");
  if (wasNeverAccepted(duel)) return gettext("Challenge again");
  if (duel.opponent?.switched) return gettext("Rematch the engine");
  return duel.daily ? gettext("Play this day again") : gettext("Rematch");
}

export function nextLevel(duel) {
  const levels = pageData("levels")[duel.opponent?.kind];
  return isPlayer(duel) && duel.outcome === "win" && !duel.guided ? levels?.[levels.indexOf(duel.opponent.level) + 1] : undefined;
}

export function aftermath(duel) {
  if (wasNeverPlayed(duel) || !isOver(duel) || duel.verified === false || isLearning(duel)) return "";
  if (duel.verified === null) return gettext("Checking the result…");
  const boards = {
    ranked: gettext("It counts on the high scores."),
    practice: gettext("It counts on the high scores against the engine."),
    daily: gettext("It counts on the daily leaderboard."),
    night: gettext("It counts on the night's leaderboard."),
  };
  return (duel.published && duel.on_board && boards[duel.ranked ? "ranked" : duel.counts_on]) || gettext("The result is saved.");
}

/** A side's end, as a figure and what it is of. */
export function ending(side, duel) {
  if (isAtSummit(side)) return [moves(side.round), points(side.score)];
  // Translators: This and the like stand under a score, which chooses the plural.
  if (!duel.goal) return [formatNumber(side.score), ngettext("point", "points", side.score)];
  const at = { move: formatNumber(side.round) };
  const details = {
    left: ngettext("point, stopped at move %(move)s", "points, stopped at move %(move)s", side.score, at),
    resigned: ngettext("point, resigned at move %(move)s", "points, resigned at move %(move)s", side.score, at),
    expired: ngettext("point, expired at move %(move)s", "points, expired at move %(move)s", side.score, at),
    blocked: ngettext("point, game over at move %(move)s", "points, game over at move %(move)s", side.score, at),
    move_cap: ngettext("point, finished at move %(move)s", "points, finished at move %(move)s", side.score, at),
    out_of_time: ngettext("point, out of time at move %(move)s", "points, out of time at move %(move)s", side.score, at),
    stopped: ngettext("point, took the win at move %(move)s", "points, took the win at move %(move)s", side.score, at),
    playing: ngettext("point at move %(move)s", "points at move %(move)s", side.score, at),
  };
  return [formatNumber(side.score), details[fate(side, duel)] ?? details.playing];
}

export function score(duel, clock) {
  // Translators: Two scores, as in "120 to 96".
  const scores = duel.opponent ? gettext("%(ours)s to %(theirs)s", { ours: duel.you.score, theirs: duel.opponent.score }) : points(duel.you.score);
  const time = duel.you.clock ? [gettext("%(time)s on the clock.", { time: clock })] : [];
  return [`${scores}. ${lead(duel)}. ${movesLeft(duel)}.`, ...time].join(" ");
}
