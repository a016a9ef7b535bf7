// Steps through a solo game. The page holds every move, so nothing here asks the server.
import { byId, formatNumber, pageData } from "../arcade/dom.js";
import { BoardView } from "../duels/board.js";
import { slide } from "../duels/rules.js";

const FASTEST_ANIMATED = 6; // Moves a second.

const { start, moves } = pageData("replay");
const positions = [{ cells: start, score: 0 }];
for (const [direction, cell, value] of moves) {
  const before = positions.at(-1);
  const { cells, gain } = slide(before.cells, direction);
  cells[cell] = value;
  positions.push({ cells, score: before.score + gain, direction });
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

show(moves.length);
