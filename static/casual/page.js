// The casual game, on its own page and on Home. The shelf holds it, and this draws what is there.
import { addressOf } from "../analysis/code.js";
import { openDialog } from "../arcade/dialog.js";
import { byId, formatNumber, pageData, write } from "../arcade/dom.js";
import { gettext, language, ngettext, pgettext } from "../arcade/language.js";
import { host, listen, mayTakeFocus, onLeaving } from "../arcade/visit.js";
import { afterFrames, BoardView, reducedMotion } from "../duels/board.js";
import { celebrate, cue, cueSlide, isFeat } from "../duels/play/effects.js";
import { listenForButtons, listenForKeys, listenForSwipes } from "../duels/play/input.js";
import { readingKeys, say, sayMove, sayStuck } from "../duels/play/speech.js";
import { countOf, drawStart, Line, MOVE_LENGTH } from "./record.js";
import { Saving } from "./saving.js";
import { kindOf, newKey, shelf } from "./shelf.js";

const HINTED_MOVES = 3;
const OFFERED_MOVES = 10;
const CHEERED_MOVES = 20;
const BUSY_FRAMES = 2; // On a slow phone, a move's first frames have time only for tiles.
const GAIN_MS = 600;

/** @typedef {import("./shelf.js").Game} Game */

/** @type {{mostMoves: number, worthKeeping: number}} */
const { mostMoves, worthKeeping } = pageData("game-limits");
const isWholePage = document.body.classList.contains("game-page");
const saving = new Saving(worthKeeping, () => show(fromShelf()));
const sizes = /** @type {HTMLFormElement} */ (byId("new-form")).size;
/** @type {Game} */
let game;
/** @type {Line} */
let line;
/** @type {BoardView} */
let view;
let cheeredUntil = 0;
let movesWhileOffered = 0;

const topTile = () => Math.max(...line.position.cells);
const isBest = () => line.position.score >= (shelf.bests[kindOf(game)] ?? 0);
const isOver = () => line.isBlocked || countOf(game.moves) >= mostMoves;

/** @type {(size: import("./record.js").Size) => Game} */
const newGame = ({ rows, columns }) => ({
  ...{ key: newKey(), rows, columns, start: drawStart({ rows, columns }), moves: "" },
  ...{ usedUndo: false, playedAt: Date.now(), revision: "", kept: 0, isUnsent: false },
});

function fromShelf() {
  shelf.current ??= newGame({ rows: 4, columns: 4 });
  return shelf.current;
}

/** @param {Game} latest */
function show(latest) {
  if (`${latest.columns} ${latest.start}` !== `${game?.columns} ${game?.start}`) {
    line = new Line(latest);
    view = new BoardView(byId("game-board"), gettext("Your board"), undefined, latest);
    byId("game-frame").style.setProperty("--shape", `${latest.columns / latest.rows}`);
    cheeredUntil = 0;
  }
  game = latest;
  line.follow(game.moves);
  view.show(line.position.cells);
  // Undo can take a score back, so such a game sets a best only once it is put away.
  const { score } = line.position;
  const bests = shelf.noteScores(game.usedUndo ? {} : { [kindOf(game)]: score });
  const best = Math.max(score, bests[kindOf(game)] ?? 0);
  write("score", formatNumber(score));
  write("best", formatNumber(best));
  const plainly = pgettext("column: best result", "Best");
  write("best-label", game.usedUndo ? gettext("Best with Undo") : plainly);
  write("size", `${game.rows}×${game.columns}`);
  write("game-note", note());
  byId("game-note").classList.toggle("cheer", countOf(game.moves) < cheeredUntil && !isOver());
  byId("undo").toggleAttribute("disabled", !game.moves);
  byId("game-over").toggleAttribute("hidden", !isOver());
  byId("other-game").toggleAttribute("hidden", !saving.other);
  const isUsual = game.rows === 4 && game.columns === 4;
  byId("review-game").toggleAttribute("hidden", !isUsual || game.isUnsent);
  byId("review-game").setAttribute("href", `/solo/review?game=${game.key}#coach`);
  byId("analyse")?.toggleAttribute("hidden", !isUsual);
  byId("analyse")?.setAttribute("href", addressOf(line.position.cells));
  if (saving.hasPlayer) byId("your-games")?.removeAttribute("hidden");
}

function note() {
  const count = countOf(game.moves);
  const isUnsaved = saving.isFailing && game.isUnsent;
  if (shelf.isRefused && isUnsaved)
    return gettext("This game is not saved yet, so keep this page open.");
  if (saving.other) {
    return ngettext(
      "You have another game, with %(count)s point.",
      "You have another game, with %(count)s points.",
      saving.other.score,
    );
  }
  if (count >= mostMoves) return gettext("This is as long as a game can be.");
  if (isOver()) {
    const feat = isBest() ? [gettext("Personal best!")] : [];
    return [gettext("No move is left."), ...feat].join(" ");
  }
  if (count < cheeredUntil) return gettext("You made %(tile)s! Keep going.", { tile: topTile() });
  if (game.usedUndo) return gettext("This game has used Undo.");
  if (count < HINTED_MOVES) return gettext("Swipe or use the arrows. Equal tiles merge.");
  return isUnsaved ? gettext("Saved on this device, until the site can be reached.") : "";
}

/** @param {Partial<Game>} changes */
function play(changes) {
  const changed = { ...game, isPutAway: false, ...changes, playedAt: Date.now(), isUnsent: true };
  changed.kept = Math.min(changed.kept, countOf(changed.moves));
  shelf.current = changed;
  if (saving.other && ++movesWhileOffered % OFFERED_MOVES === 0) saving.passOver();
  show(changed);
  // A visitor becomes a guest at once, and not later, when they may be on their way to sign in.
  saving.sendSoon(
    countOf(game.moves) === (shelf.isRefused ? 1 : worthKeeping) || isOver() ? 0 : undefined,
  );
}

/** False if another tab has moved on. A key was then meant for a board that has gone. */
function isUpToDate() {
  const latest = fromShelf();
  const isSame = latest.key === game.key && latest.moves === game.moves;
  if (isSame) game = latest;
  else show(latest);
  return isSame;
}

/** @param {string} direction */
function move(direction) {
  if (!isUpToDate() || isOver()) return;
  const [drawn, before] = [line.draw(direction), line.position.cells];
  if (!drawn) {
    view.bump(direction);
    return sayStuck(direction);
  }
  const { cells, gain } = view.slide(direction);
  const isCheered = isFeat(before, cells);
  if (isCheered) cheeredUntil = countOf(game.moves) + CHEERED_MOVES;
  play({ moves: game.moves + drawn });
  const after = { cells: view.cells, columns: view.columns, turn: view.turn };
  afterFrames(BUSY_FRAMES, () => {
    sayMove(after, before, direction);
    if (gain && !reducedMotion.matches) showGain(gain);
    if (isCheered) celebrate(byId("game-frame"));
    else if (isOver()) cue("end");
    else cueSlide(gain);
  });
}

/** @param {number} gain */
function showGain(gain) {
  byId("gain").dataset.points = `+${formatNumber(gain)}`;
  byId("gain").animate({ translate: ["0 -1em", "0 -2.4em"], opacity: [1, 0] }, GAIN_MS);
}

function putAway() {
  shelf.noteScores({ [kindOf(game)]: line.position.score });
  const isKept = game.revision || saving.isWorthKeeping(game) || isOver();
  if (isKept) shelf.setAside({ ...game, isPutAway: true, isUnsent: true });
}

function undo() {
  if (!isUpToDate() || !game.moves) return;
  const changes = { moves: game.moves.slice(0, -MOVE_LENGTH), usedUndo: true };
  // What was done without Undo stays as a game of its own, if it is a result or a best.
  if (!game.usedUndo && saving.isWorthKeeping(game) && (isBest() || isOver())) {
    putAway();
    Object.assign(changes, { key: newKey(), revision: "", kept: 0 });
  }
  cheeredUntil = 0;
  play(changes);
  say(gettext("Move %(move)s is undone.", { move: formatNumber(countOf(game.moves) + 1) }));
}

/** @param {import("./record.js").Size} size */
function begin(size) {
  if (!isUpToDate()) return;
  putAway();
  shelf.current = { ...newGame(size), isChosen: true };
  saving.passOver();
  show(shelf.current);
  saving.send();
  byId("game").focus({ preventScroll: true, focusVisible: false });
}

const isAtStake = () => saving.isWorthKeeping(game) && !isOver();

function ask() {
  sizes.value = `${game.rows}x${game.columns}`;
  byId("new-warning").hidden = !isAtStake();
  openDialog(byId("new-dialog"));
}

function readScore() {
  const count = countOf(game.moves);
  const moves = ngettext("%(count)s move made", "%(count)s moves made", count);
  return `${gettext("Score %(score)s.", { score: line.position.score })} ${moves}.`;
}

/** On Home, the arrows go back to scrolling once the board is out of sight. */
function isInView() {
  const { top, bottom } = byId("game-board").getBoundingClientRect();
  return (top + bottom) / 2 > 0;
}

const clicks = {
  undo,
  "choose-size": ask,
  "new-game": () => (isAtStake() ? ask() : begin(game)),
  "play-again": () => begin(game),
  "other-game": () => saving.open(saving.other.key),
  "confirm-new"() {
    const [rows, columns] = sizes.value.split("x").map(Number);
    begin({ rows, columns });
  },
};

show(fromShelf());
for (const [id, handler] of Object.entries(clicks)) byId(id).addEventListener("click", handler);
const keys = { ...readingKeys(() => view, readScore), KeyU: undo };
listenForKeys(move, keys, isWholePage ? undefined : isInView);
listenForButtons(byId("pad"), move);
listenForSwipes(isWholePage ? document.querySelector("main") : byId("game-space"), move);
listen(window, "storage", () => show(fromShelf()));
listen(window, "online", () => saving.catchUp());
onLeaving(() => saving.flush());
listen(document, "visibilitychange", () => (document.hidden ? saving.flush() : saving.catchUp()));
if (isWholePage && mayTakeFocus()) byId("game").focus({ preventScroll: true, focusVisible: false });

const address = new URL(location.href);
const asked = address.searchParams.get("game");
if (/^[0-9a-f]{32}$/.test(asked)) {
  address.searchParams.delete("game");
  history.replaceState(history.state, "", address);
  saving.open(asked);
}
saving.catchUp();

// Discord's frame has another origin, and needs the network for its handshake anyway.
if (!host.pass)
  navigator.serviceWorker?.register(`/worker.js?language=${language}`).catch(() => {});
