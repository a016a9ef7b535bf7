// Writes a duel's figures and words into the page.
import { byId, formatNumber, write } from "../../arcade/dom.js";
import { gettext, ngettext } from "../../arcade/language.js";
import { levelName } from "../names.js";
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
  const isFriendly = duel.opponent?.kind === "friend";
  const isPaused = Boolean(duel.opponent?.paused);
  for (const id of sidesOf(duel)) displaySide(id, duel[id], duel);
  displayRace(duel);
  if (isFriendly) document.title = `${words.matchup(duel)} · Tile Arcade`; // A friend comes later, and may go.
  if (isFriendly) write("matchup", words.matchup(duel));

  write("note-text", alert || words.situation(duel));
  byId("note").classList.toggle("urgent", Boolean(alert || isPaused));
  write("standing", words.standing(duel));
  writeOrHide("watching", duel.watching ? ngettext("%(count)s watching", "%(count)s watching", duel.watching) : "");
  byId("duel").classList.toggle("unanswered", duel.status === "waiting");
  showIf("waiting", duel.status === "waiting");
  showIf("retry", isPlayer && isPaused);
  showIf("switch", isPlayer && (isPaused || words.jevIsSlow(duel)));
  showIf("again", isPlayer && isDone && !words.hasResult(duel) && !isFriendly);
  const mayLeave = isPlayer && duel.status === "active" && !((isFriendly || duel.pairing || words.isInHeat(duel)) && isDone);
  const mayStop = duel.can_stop && !words.isLearning(duel); // It would cost the star.
  showIf("resign", mayLeave && !mayStop);
  showIf("stop", mayStop);
  showIf("counts", duel.ranked);
  showIf("hint", duel.guide);
  showIf("to-night", isPlayer && isDone && duel.counts_on === "night");
  showIf("show-result", words.hasResult(duel) || (isPlayer && isDone));
  write("show-result", words.hasResult(duel) ? gettext("Result") : gettext("Coach"));
  for (const button of byId("pad").children) button.disabled = isDone || isOver || duel.isGone;
  showIf("open-share", !words.wasNeverPlayed(duel) && (isOver || !duel.pairing));
  write("again", words.rematch(duel));
  if (duel.isGone) for (const id of ["resign", "stop", "hint", "retry", "switch", "again", "open-share"]) showIf(id, false);
  if (isOver || isDone) displayResult(duel);
}

const sidesOf = (duel) => ["you", "opponent"].filter((id) => duel[id]);

const nameOf = (side, duel) => (side === duel.you && words.isPlayer(duel) ? gettext("You") : side.name);

function writeName(id, side, duel) {
  write(id, nameOf(side, duel));
  const link = byId(id).parentElement;
  // Not during play, when a stray tap would leave the board.
  const isLinked = side.profile && !(words.isPlayer(duel) && (side === duel.you || (words.isPlaying(duel.you) && !words.isOver(duel))));
  if (isLinked) link.href = side.profile;
  else link.removeAttribute("href");
}

function displaySide(id, side, duel) {
  writeName(`${id}-name`, side, duel);
  write(`${id}-score`, formatNumber(side.score));
  writeOrHide(`${id}-tag`, words.tag(side, duel));
  writeOrHide(`${id}-stamp`, words.stamp(side, duel));
  writeOrHide(`${id}-milestone`, String(words.milestone(side, duel) || ""));
  const isIdle = !words.isPlaying(side) || !side.source || words.isOver(duel);
  byId(`${id}-board`).parentElement.dataset.state = words.isAtSummit(side) ? "summit" : isIdle ? "idle" : "playing";
  byId(`${id}-tag`).classList.toggle("good", side.present === true);
}

function displayRace(duel) {
  const [ours, theirs] = [duel.you.score, duel.opponent?.score];
  write("lead", words.lead(duel));
  write("moves-left", words.movesLeft(duel));
  if (duel.goal) return (byId("height").style.width = `${duel.you.progress}%`);
  if (!duel.opponent) return;
  // The same spawns keep scores close, so a plain share would barely leave the middle.
  const pull = Math.tanh((4 * (ours - theirs)) / (ours + theirs + 100));
  byId("tug").style.width = `${50 + 48 * pull}%`;
}

function displayResult(duel) {
  const isPlayer = words.isPlayer(duel);
  const hasStar = words.isLearning(duel) && words.isAtSummit(duel.you);
  byId("result").dataset.outcome = hasStar ? "win" : (isPlayer && duel.outcome) || "";
  write("result-kind", words.standing(duel));
  if (duel.verdict) write("result-title", duel.headline ?? "");
  write("result-verdict", duel.verdict?.text ?? "");
  write("result-note", words.aftermath(duel));
  for (const id of sidesOf(duel)) {
    writeName(`result-${id}-name`, duel[id], duel);
    const [figure, detail] = words.ending(duel[id], duel);
    write(`result-${id}-score`, figure);
    writeOrHide(`result-${id}-detail`, detail);
  }
  write("rematch", words.rematch(duel));
  const isAtNight = isPlayer && duel.counts_on === "night";
  const isOpen = words.isOver(duel) && !duel.embargoed;
  showIf("rematch", duel.can_rematch && isOpen && !isAtNight && !hasStar);
  showIf("result-night", isAtNight);
  const nextLevel = words.nextLevel(duel);
  writeOrHide("next-level", nextLevel && gettext("Next level: %(level)s", { level: levelName(nextLevel) }));
  for (const look of ["primary", "large"]) {
    byId("rematch").classList.toggle(look, !nextLevel && !hasStar);
    byId("result-learn").classList.toggle(look, hasStar);
    byId("result-daily").classList.toggle(look, !(isPlayer && duel.counts_on === "daily")); // Copying comes first.
  }
  byId("next-level").classList.toggle("primary", !hasStar);
  byId("result-learn").autofocus = hasStar;
  showIf("result-learn", words.isLearning(duel));
  write("result-learn", hasStar ? gettext("Next step") : gettext("Lessons"));
  showIf("result-daily", duel.embargoed && duel.daily);
  const wasPlayed = !words.wasNeverPlayed(duel);
  const hasReplay = wasPlayed && isOpen && !isAtNight; // At a night it would come late, and lead away.
  showIf("result-replay", hasReplay);
  const hasTwoWaysOn = nextLevel || (words.isLearning(duel) && !hasStar);
  showIf("result-home", hasReplay ? !hasTwoWaysOn && !hasStar : !wasPlayed || !words.hasResult(duel));
  showIf("result-scores", !words.wasNeverAccepted(duel) && !words.isInHeat(duel));
}
