// Writes a duel's figures and words into the page.
import { byId, formatNumber, write } from "../../arcade/dom.js";
import * as words from "./words.js";

const showIf = (id, condition) => (byId(id).hidden = !condition);

function writeOrHide(id, text) {
  write(id, text ?? "");
  showIf(id, text);
}

export function display(duel, alert) {
  const isPlayer = words.isPlayer(duel);
  const isOver = words.isOver(duel);
  const isDone = !words.isPlaying(duel.you);
  const isFriendly = duel.opponent.kind === "friend";
  displaySide("you", duel.you, duel);
  displaySide("opponent", duel.opponent, duel);
  displayRace(duel);

  write("note-text", alert || words.situation(duel));
  byId("note").classList.toggle("urgent", Boolean(alert || duel.opponent.paused));
  write("standing", words.standing(duel));
  writeOrHide("watching", duel.watching ? `${duel.watching} watching` : "");
  showIf("waiting", duel.status === "waiting");
  showIf("retry", isPlayer && duel.opponent.paused);
  showIf("switch", isPlayer && (duel.opponent.paused || words.jevIsSlow(duel)));
  showIf("again", isPlayer && isDone && !isOver && !isFriendly && !duel.embargoed);
  const mayLeave = isPlayer && duel.status === "active" && !((isFriendly || duel.pairing) && isDone);
  showIf("resign", mayLeave && !duel.can_stop);
  showIf("stop", duel.can_stop);
  showIf("to-night", words.isDoneAtNight(duel));
  showIf("show-result", isOver && !words.isDoneAtNight(duel));
  for (const button of byId("pad").children) button.disabled = isDone || duel.status !== "active";
  showIf("open-share", !words.wasNeverPlayed(duel) && (isOver || !duel.pairing));
  write("again", words.rematch(duel));
  if (isOver) displayResult(duel);
}

const nameOf = (side, duel) => (side === duel.you && words.isPlayer(duel) ? "You" : side.name);

function displaySide(id, side, duel) {
  write(`${id}-name`, nameOf(side, duel));
  write(`${id}-score`, formatNumber(side.score));
  writeOrHide(`${id}-tag`, words.tag(side, duel));
  writeOrHide(`${id}-stamp`, words.stamp(side, duel));
  writeOrHide(`${id}-milestone`, String(words.milestone(side, duel) || ""));
  const isIdle = !words.isPlaying(side) || !side.source || words.isOver(duel);
  byId(`${id}-board`).parentElement.dataset.state = words.isAtSummit(side) ? "summit" : isIdle ? "idle" : "playing";
  byId(`${id}-tag`).classList.toggle("good", side.present === true);
}

function displayRace(duel) {
  const [ours, theirs] = [duel.you.score, duel.opponent.score];
  write("lead", words.lead(duel));
  write("moves-left", words.movesLeft(duel));
  if (duel.goal) return (byId("tug").style.width = `${100 * climb(duel.you, duel.goal)}%`);
  // The same spawns keep scores close, so a plain share would barely leave the middle.
  const pull = Math.tanh((4 * (ours - theirs)) / (ours + theirs + 100));
  byId("tug").style.width = `${50 + 48 * pull}%`;
}

/** How much of the missing 256 is on the board. Merging it all takes some more moves, and tiles. */
function climb(side, goal) {
  const missing = goal - side.cells.reduce((sum, tile) => sum + tile);
  return words.isAtSummit(side) ? 1 : Math.min(0.95, (256 - missing) / 300);
}

function displayResult(duel) {
  const isPlayer = words.isPlayer(duel);
  byId("result").dataset.outcome = isPlayer && !words.isInHeat(duel) ? duel.outcome : "";
  write("result-kind", words.standing(duel));
  write("result-title", words.headline(duel));
  write("result-note", words.aftermath(duel));
  for (const id of ["you", "opponent"]) {
    write(`result-${id}-name`, nameOf(duel[id], duel));
    const [figure, detail] = words.ending(duel[id], duel);
    write(`result-${id}-score`, figure);
    writeOrHide(`result-${id}-detail`, detail);
  }
  write("rematch", words.rematch(duel));
  showIf("rematch", isPlayer && !duel.embargoed);
  const nextLevel = words.nextLevel(duel);
  writeOrHide("next-level", nextLevel && `Next level: ${nextLevel}`);
  for (const look of ["primary", "large"]) {
    byId("rematch").classList.toggle(look, !nextLevel);
    byId("result-daily").classList.toggle(look, !(isPlayer && duel.counts_on === "daily")); // Copying comes first.
  }
  showIf("result-daily", duel.embargoed && duel.daily);
  const wasPlayed = !words.wasNeverPlayed(duel);
  showIf("result-review", wasPlayed && !duel.embargoed);
  showIf("result-home", !wasPlayed);
  showIf("result-scores", wasPlayed);
  showIf("result-record", wasPlayed && !duel.embargoed);
}
