// Steps through a solo game, and keeps up with one that is still being played.
import { get } from "../arcade/api.js";
import { byId, formatNumber, pageData } from "../arcade/dom.js";
import { refreshLiveParts } from "../arcade/refresh.js";
import { BoardView } from "../duels/board.js";
import { slide } from "../duels/rules.js";

const FASTEST_ANIMATED = 6; // Moves a second.
const SOONEST_POLL_MS = 500;
const LATEST_POLL_MS = { playing: 3000, over: 15_000 };

let game = pageData("replay");
const moves = [];
const positions = [{ cells: game.start, score: 0 }];

function addMoves(later) {
  for (const move of later) {
    const [direction, cell, value] = move;
    const before = positions.at(-1);
    const { cells, gain } = slide(before.cells, direction);
    cells[cell] = value;
    positions.push({ cells, score: before.score + gain, direction });
    moves.push(move);
  }
  byId("scrubber").max = moves.length;
}

const board = new BoardView(byId("board"));
const speed = () => Number(byId("speed").value);
let shown = null;
let timer = null;

function show(wanted) {
  const move = Math.max(0, Math.min(wanted, moves.length));
  const { cells, score, direction } = positions[move];
  const animated = move - 1 === shown && (!timer || speed() <= FASTEST_ANIMATED);
  if (animated) board.move(direction, cells);
  else board.show(cells);
  shown = move;
  const caption = move ? `Move ${formatNumber(move)} of ${formatNumber(moves.length)}: ${direction}.` : "The start.";
  byId("caption").textContent = caption;
  byId("score").textContent = formatNumber(score);
  byId("scrubber").value = move;
  byId("scrubber").setAttribute("aria-valuetext", `${caption} Score ${score}.`);
}

function pause() {
  clearTimeout(timer);
  timer = null;
  byId("play").textContent = "Play";
}

function playOn() {
  if (shown === moves.length) return pause();
  timer = setTimeout(() => {
    show(shown + 1);
    playOn();
  }, 1000 / speed());
}

function togglePlay() {
  if (timer) return pause();
  if (shown === moves.length) show(0);
  byId("play").textContent = "Pause";
  playOn();
}

function jumpTo(move) {
  pause();
  show(move);
}

byId("play").onclick = togglePlay;
byId("back").onclick = () => jumpTo(shown - 1);
byId("forward").onclick = () => jumpTo(shown + 1);
byId("scrubber").oninput = ({ target }) => jumpTo(Number(target.value));

addEventListener("keydown", (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey || event.target.matches("input, select")) return;
  if (event.key === "ArrowLeft") jumpTo(shown - 1);
  else if (event.key === "ArrowRight") jumpTo(shown + 1);
  else if (event.key === " " && event.target === document.body) togglePlay();
  else return;
  event.preventDefault();
});

/** Asked for, since a hidden agent's game is on no socket. Returns whether it had moved on. */
async function catchUp() {
  const latest = await get(`/games/2048/api/games/${game.game_id}?after=${moves.length}`);
  if (latest.status !== game.status || latest.review !== game.review) refreshLiveParts();
  game = latest;
  if (!latest.moves.length) return false;
  const isAtEnd = shown === moves.length;
  addMoves(latest.moves);
  show(isAtEnd ? moves.length : shown);
  return true;
}

async function follow() {
  for (let wait = SOONEST_POLL_MS; ; ) {
    await new Promise((resolve) => setTimeout(resolve, wait));
    if (document.hidden) continue;
    const hasMoved = await catchUp().catch((error) => error.status === 404 && location.reload());
    const longest = LATEST_POLL_MS[game.status === "playing" ? "playing" : "over"];
    wait = hasMoved ? SOONEST_POLL_MS : Math.min(1.5 * wait, longest);
  }
}

addMoves(game.moves);
show(moves.length);
follow();
