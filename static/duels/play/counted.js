// The counted game's page, for its player or a spectator: ordinary 2048, with the site's tiles.
import { explain, get, post } from "../../arcade/api.js";
import { openDialog } from "../../arcade/dialog.js";
import { byId, formatNumber, pageData, write } from "../../arcade/dom.js";
import { gettext, ngettext } from "../../arcade/language.js";
import { host, later, listen, mayTakeFocus } from "../../arcade/visit.js";
import { BoardView } from "../board.js";
import { ShareDialog } from "../share.js";
import { Connection } from "./connection.js";
import { celebrate, cue, cueSlide, isFeat } from "./effects.js";
import { Follower } from "./follower.js";
import { listenForButtons, listenForKeys, listenForSwipes } from "./input.js";
import { Mover } from "./mover.js";
import { readingKeys, say, sayMoves, sayStuck } from "./speech.js";

/** @typedef {{round: number, cells: number[], last_move: string}} Side */

const NEAR_THE_LIMIT = 2000; // Moves.
const TELLING_MS = 5000;

let snapshot = pageData("snapshot");
let connectionState = "live";
let news = "";
let isSeen = false;
let rankedAs = "";

const isPlayer = snapshot.seat !== null;
const view = new BoardView(byId("you-board"), isPlayer ? gettext("Your board") : snapshot.you.name);
const sharing = new ShareDialog(snapshot);
const mover =
  isPlayer &&
  new Mover(view, snapshot, {
    guide: null,
    send: (/** @type {object} */ move, /** @type {object} */ how) => connection.sendMove(move, how),
    onSlid: cueSlide,
    onMoved,
    onStuck: sayStuck,
    onDropped: () =>
      tell(gettext("Your last moves were not played: the board was still waiting for the site.")),
  });
const follower =
  !isPlayer && new Follower(view, snapshot.you, { duelId: snapshot.id, seat: 0, onStep: render });

/** @type {Connection} */
const connection = new Connection(snapshot, {
  onSnapshot: update,
  onOpen: undefined,
  onField: undefined,
  onRefusal(/** @type {{code: string, message: string}} */ error) {
    if (mover) mover.takeBack();
    // These two only mean that another tab has moved, or has ended the game.
    if (!["wrong_round", "not_playing"].includes(error.code)) tell(error.message);
    connection.refresh();
  },
  onRewound: () => host.reload(),
  onState(/** @type {string} */ state) {
    if (state === "gone" && mover) mover.takeBack();
    connectionState = state;
    render();
  },
});

/**
 * @param {Side} before
 * @param {Side} after
 */
function onMoved(before, after) {
  sayMoves(view, before, after);
  if (!isFeat(before.cells, after.cells)) return;
  celebrate(view.root.parentElement);
  tell(gettext("You made %(tile)s! Keep going.", { tile: Math.max(...after.cells) }));
}

/** @param {typeof snapshot} latest */
function update(latest) {
  const hasJustEnded = latest.head && !snapshot.head;
  snapshot = latest;
  if (hasJustEnded) {
    news = "";
    /** @type {HTMLDialogElement | null} */ (byId("end-dialog"))?.close();
  }
  sharing.show(latest);
  if (mover) mover.update(latest);
  else follower.follow(latest.you);
  render();
  if (!(isPlayer && latest.head)) return;
  if (hasJustEnded) {
    cue("end");
    say([gettext("Game over"), latest.verdict.text].join(". "));
  }
  markSeen();
  if (latest.published && rankedAs !== latest.verdict.text) showRank();
}

function render() {
  const { score, round } = (mover || follower).side;
  const isOver = Boolean(snapshot.head) && round === snapshot.you.round;
  const isGone = connectionState === "gone";
  const trouble = describeTrouble(isOver);
  const note = news || (isOver ? "" : hint(round));
  write("score", formatNumber(score));
  if (isPlayer) write("best", formatNumber(Math.max(score, pageData("earlier-best"))));
  else write("moves", formatNumber(round));
  write("game-note", note);
  if (trouble !== byId("trouble-text").textContent) say(trouble);
  write("trouble-text", trouble);
  write("verdict", isOver ? snapshot.verdict.text : "");
  write("watching", ngettext("%(count)s watching", "%(count)s watching", snapshot.watching));
  const shown = {
    over: isOver && !trouble,
    watching: snapshot.watching,
    terms: !note && !isOver,
    trouble,
    "open-share": !isGone,
  };
  for (const [id, isShown] of Object.entries(shown)) byId(id)?.toggleAttribute("hidden", !isShown);
  for (const button of document.querySelectorAll("#pad button, #end-game"))
    button.toggleAttribute("disabled", isOver || isGone);
}

/** @param {boolean} isOver */
function describeTrouble(isOver) {
  if (connectionState === "gone")
    return gettext("This game is private now. If you have been signed out, sign in again.");
  if (connectionState !== "offline" || isOver) return "";
  return mover?.hasUnsavedMove
    ? gettext("Connection lost. Your last move is not saved yet, so keep this page open.")
    : gettext("Connection lost. Your moves are saved; reconnecting…");
}

/** @param {number} round */
function hint(round) {
  if (!isPlayer) return snapshot.head ? "" : snapshot.verdict.text;
  const left = snapshot.moves - round;
  if (left > NEAR_THE_LIMIT) return "";
  return ngettext(
    "Your board stops after %(count)s more move.",
    "Your board stops after %(count)s more moves.",
    left,
  );
}

/** @param {string} message */
function tell(message) {
  news = message;
  render();
  later(() => {
    if (news === message) news = "";
    render();
  }, TELLING_MS);
}

/** Unless somebody is looking, the result should still wait on their home page. */
function markSeen() {
  if (isSeen || document.hidden) return;
  isSeen = true;
  post("/api/v1/results/seen", { duels: [snapshot.id] }).catch(() => {
    isSeen = false;
  });
}

async function showRank() {
  rankedAs = snapshot.verdict.text;
  try {
    const { rank } = await get(`${connection.path}/achievements`);
    byId("rank").hidden = !rank;
    if (!rank) return;
    const figures = { rank: formatNumber(rank.rank), players: formatNumber(rank.players) };
    byId("rank").setAttribute("href", rank.url);
    write("rank", gettext("Your best is #%(rank)s of %(players)s on the high scores", figures));
  } catch {
    rankedAs = ""; // So the next heartbeat asks again.
  }
}

async function end() {
  try {
    update(await post(`${connection.path}/resign`));
  } catch (error) {
    if (!snapshot.head) tell(explain(error)); // Or only the reply was lost.
    connection.refresh();
  }
}

async function playAgain() {
  try {
    host.go(`/duels/${(await post(`${connection.path}/rematch`)).id}`);
  } catch (error) {
    tell(explain(error));
  }
}

const clicks = {
  "open-share": () => openDialog(byId("share-dialog")),
  "end-game": () => openDialog(byId("end-dialog")),
  "confirm-end": end,
  again: playAgain,
};
for (const [id, handler] of Object.entries(clicks)) byId(id)?.addEventListener("click", handler);

/** @param {string} direction */
const move = (direction) => mover && byId("trouble").hidden && mover.request(direction);
const points = () => ngettext("%(count)s point", "%(count)s points", snapshot.you.score);
listenForButtons(byId("pad"), move);
listenForSwipes(document.querySelector("main"), move);
listenForKeys(
  move,
  readingKeys(() => view, points),
);
listen(window, "offline", () => connection.refresh()); // A socket may take a while to notice.

update(snapshot);
if (mover) mover.recover();
if (mayTakeFocus()) byId("game").focus({ preventScroll: true, focusVisible: false });
