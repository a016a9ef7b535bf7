// What the page says of a duel. `duel` is a snapshot whose sides are as the boards show them.
import { formatNumber, pageData } from "../../arcade/dom.js";
import { slide } from "../rules.js";

const MILESTONE = 2048;
const PEAK = 8192;
const FEW_MOVES = 50;
const SLOW_JEV_MS = 5000;
const IDLE_MS = 60_000;

/** Unicode's isolates keep a right-to-left name from reordering the sentence round it. */
const named = (side) => (side.source === "engine" ? "The engine" : `\u2068${side.name}\u2069${side.recorded_at ? "'s recording" : ""}`);
const shortened = (side) => named({ ...side, name: side.name.replace(/^(.{11}).{2,}$/u, "$1…") });
const capitalised = (word) => word[0].toUpperCase() + word.slice(1);

const moves = (count) => `${formatNumber(count)} ${count === 1 ? "move" : "moves"}`;

export const isPlayer = (duel) => duel.seat !== null;
export const isOver = (duel) => duel.head !== null;
export const isPlaying = (side) => side.status === "playing" && !side.left;
export const hasPeak = (side, duel) => Math.max(...side.cells) >= (duel.goal ?? PEAK);
export const isLearning = (duel) => isPlayer(duel) && pageData("on-the-path");
export const milestone = (side, duel) => (duel.goal ? 0 : [PEAK, MILESTONE].find((tile) => Math.max(...side.cells) >= tile));
export const isAtSummit = (side) => side.status === "summit";
export const wasNeverPlayed = (duel) => isOver(duel) && duel.opponent?.source === null;
export const awaitsJev = ({ you, opponent, status }) =>
  status === "active" && opponent?.kind === "jev" && !opponent.paused && isPlaying(opponent) && (opponent.round < you.round || !isPlaying(you));
export const jevIsSlow = (duel) => awaitsJev(duel) && duel.opponent.stillMs > SLOW_JEV_MS;
const isForFun = (duel) => duel.daily && duel.counts_on !== "daily";
export const isInHeat = (duel) => duel.opponent === null;
export const hasResult = (duel) => isOver(duel) || (isInHeat(duel) && !isPlaying(duel.you));
export const isSettled = (duel) => Boolean(duel.verdict) && !["your_move", "waiting"].includes(duel.verdict.kind);

export function lead(duel) {
  if (duel.goal) return `Race to ${duel.goal}`;
  if (isInHeat(duel)) return "The highest score leads";
  const margin = duel.you.score - duel.opponent.score;
  if (margin === 0) return "Tied";
  const leader = margin < 0 ? duel.opponent : duel.you;
  const leads = isPlayer(duel) ? `You ${margin > 0 ? "lead" : "trail"}` : `${shortened(leader)} leads`;
  return `${leads} by ${formatNumber(Math.abs(margin))}`;
}

export function movesLeft(duel) {
  const { you, opponent } = duel;
  const left = duel.moves - (isPlaying(you) ? you : (opponent ?? you)).round;
  if (wasNeverPlayed(duel)) return "Never played";
  if (isOver(duel)) return `Over after ${moves(Math.max(you.round, opponent?.round ?? 0))}`;
  if (duel.goal && !isPlaying(you)) return `${moves(you.round)} made`;
  return duel.goal && left > FEW_MOVES ? `${moves(you.round)} made` : `${moves(left)} left`;
}

export function tag(side, duel) {
  if (side.source === "agent") return "agent";
  if (side.level) return side.level;
  if (side.recorded_at) return "recording";
  const isExpected = side.kind === "friend" && side.source && !isOver(duel);
  return isExpected ? (side.present ? "here" : "away") : "";
}

const loserOf = (duel) => ({ win: duel.opponent, loss: duel.you })[duel.outcome];

export function stamp(side, duel) {
  if (wasNeverPlayed(duel)) return "";
  // A winner who stops early, once their friend has left, has not given up.
  if (side.left && isInHeat(duel)) return "Stopped";
  if (side.left && (side === loserOf(duel) || !duel.outcome || duel.pairing)) return capitalised(side.left);
  return { summit: "Summit!", blocked: "Blocked", move_cap: "Finished", out_of_time: "Out of time", stopped: "Took the win" }[side.status];
}

export function standing(duel) {
  if (duel.counts_on === "night") return "Game night";
  if (duel.guided) return "Guided";
  if (duel.goal && !duel.daily) return duel.rated ? "Rated" : "Summit";
  const kind = duel.daily ? (isForFun(duel) ? "Daily, for fun" : duel.embargoed ? "Daily" : `Daily ${duel.daily}`) : duel.opponent.kind === "friend" ? "Friendly" : "Practice";
  const counted = duel.ranked ? "High score" : kind;
  return !duel.goal && duel.moves === pageData("constants").sprintLength ? `${counted} sprint` : counted;
}

export function situation(duel) {
  const { you, opponent, verdict } = duel;
  if (!verdict || duel.status === "waiting") return "";
  if (isSettled(duel)) return isPlayer(duel) && isPlaying(you) && !isOver(duel) ? `${verdict.text} Play on if you like.` : verdict.text;
  if (opponent?.paused) return `Jev is paused. ${opponent.paused}`;
  if (!isPlayer(duel)) return opponent ? "You are watching, as of the slower player's move." : verdict.text;
  if (jevIsSlow(duel)) return "Jev is slow to answer. You need not wait for it.";
  if (!isPlaying(you)) return verdict.text;
  if (you.isOutOfTime) return "Your time is up.";
  if (duel.counts_on === "night" && you.stillMs > IDLE_MS / 2) return "Keep moving: a minute without a move freezes your board.";
  if (you.stillMs > IDLE_MS && opponent && duel.deadline && !you.clock?.running && !duel.pairing && !duel.guided) {
    const due = new Date(duel.deadline).toLocaleString([], { weekday: "long", hour: "numeric", minute: "2-digit" });
    return `You can leave and come back. Move by ${due}, or it is a loss.`;
  }
  if (isLearning(duel) && !isPlaying(opponent)) return `The engine ${isAtSummit(opponent) ? "got there first" : "is stuck"}. Make ${duel.goal}, and you earn a star.`;
  if ((opponent && !isPlaying(opponent)) || (duel.pairing && !duel.rated)) return verdict.text;
  if (duel.daily && duel.embargoed && duel.msLeft < 30 * 60_000) {
    return `This attempt ends at midnight UTC, in ${Math.max(1, Math.ceil(duel.msLeft / 60_000))} min.`;
  }
  if (duel.pairing && you.round < 10) return pairing(duel);
  if (you.round - opponent?.round > 3) return `${named(opponent)} is ${formatNumber(you.round - opponent.round)} moves behind you.`;
  if (milestone(you, duel)) return `You made ${milestone(you, duel)}! The duel goes on.`;
  if (opponent?.switched) return "The engine took over from Jev. This is practice now.";
  if (you.round < 3 && isForFun(duel)) return `The tiles of ${duel.daily}, for fun. This run counts on no board.`;
  if (you.clock && !you.clock.running) return `${aim(duel)} Your clock starts with your first move.`;
  if (duel.guided && you.round < 8) return `Swipe, and equal tiles merge. ${aim(duel)}`;
  return you.round < 3 ? "Swipe or use the arrows. Equal tiles merge." : "";
}

const aim = (duel) => `Build another ${pageData("missing-tile")}, then merge down the line.`;

const recordedOn = (side) => new Date(side.recorded_at).toLocaleString([], { day: "numeric", month: "short", hour: "numeric", minute: "2-digit" });

function pairing({ you, opponent }) {
  let who = `You are racing ${named(opponent)}${opponent.recorded_at ? `, of ${recordedOn(opponent)}` : ""}.`;
  if (opponent.level) who = "You are playing the engine, at the level nearest your rating.";
  return you.clock && !you.clock.running ? `${who} Your clock starts within a minute.` : who;
}

export function headline(duel) {
  const { verdict, you, opponent } = duel;
  if (isInHeat(duel)) return isAtSummit(you) ? `${duel.goal} in ${moves(you.round)}!` : `${formatNumber(you.score)} points`;
  if (isLearning(duel) && isAtSummit(you)) return `You made ${duel.goal}!`;
  if (isLearning(duel) && !you.left) return `No ${duel.goal} this time`;
  const ours = you.recorded_at ? "Your recording wins!" : "You win!";
  return {
    won: isPlayer(duel) ? ours : `${named(you)} wins`,
    lost: `${named(opponent)} wins`,
    drawn: "A draw",
    withdrawn: "Challenge cancelled",
    declined: "Challenge declined",
    expired: wasNeverPlayed(duel) ? "Challenge expired" : "This duel expired",
  }[verdict?.kind] ?? "Your board is done";
}

export function rematch(duel) {
  if (duel.pairing) return "Play anyone";
  if (isLearning(duel)) return "Climb again";
  if (duel.rematch) return "Join the rematch";
  if (wasNeverPlayed(duel)) return "Challenge again";
  if (duel.opponent?.switched) return "Rematch the engine";
  return duel.daily ? "Play this day again" : "Rematch";
}

export function nextLevel(duel) {
  const levels = pageData("levels")[duel.opponent?.kind];
  return isPlayer(duel) && duel.outcome === "win" && !duel.guided ? levels?.[levels.indexOf(duel.opponent.level) + 1] : undefined;
}

export function aftermath(duel) {
  if (wasNeverPlayed(duel) || !isOver(duel) || duel.verified === false || isLearning(duel)) return "";
  if (duel.verified === null) return "Checking the journal…";
  return `Replayed and verified${duel.published && duel.on_board ? `, and on the ${duel.ranked ? "high scores" : `${duel.counts_on} board`}` : ""}.`;
}

/** A side's end, as a figure and what it is of. */
export function ending(side, duel) {
  if (isAtSummit(side)) return [moves(side.round), `${formatNumber(side.score)} points`];
  return [formatNumber(side.score), `points${duel.goal ? `, ${stamp(side, duel)?.toLowerCase() ?? "playing"} at move ${side.round}` : ""}`];
}

/** For a screen reader: what a move of the player's own did. */
export function move(before, after, turn) {
  if (after.round !== before.round + 1) return "The board has moved on.";
  const slid = slide(before.cells, after.last_move);
  const cell = after.cells.findIndex((value, index) => value !== slid.cells[index]);
  const merged = slid.paths.filter((path) => path.merges).map(({ to }) => slid.cells[to]);
  const merges = merged.length ? ` Made ${merged.join(" and ")}.` : "";
  const place = `row ${Math.floor(turn.cell(cell) / 4) + 1}, column ${(turn.cell(cell) % 4) + 1}`;
  return `${capitalised(turn.shown(after.last_move))}.${merges} New ${after.cells[cell]} in ${place}.`;
}

export const score = (duel, clock) =>
  `${duel.you.score} ${duel.opponent ? `to ${duel.opponent.score}` : "points"}. ${lead(duel)}. ${movesLeft(duel)}.${duel.you.clock ? ` ${clock} on the clock.` : ""}`;
