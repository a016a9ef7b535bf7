// Moves arrive over a socket. All else, and whatever the socket missed, comes by reading the page again.
import { send } from "../arcade/api.js";
import { byId, formatNumber } from "../arcade/dom.js";
import { gettext } from "../arcade/language.js";
import { LiveSocket } from "../arcade/live.js";
import { BoardView } from "../duels/board.js";
import { DIRECTIONS } from "../duels/rules.js";

const RESYNC_MS = 10_000;
const SOONEST_RESYNC_MS = 2000;

const boards = new WeakMap();
let resyncWanted = false;
let lastResync = 0;

function mount(card) {
  boards.set(card, new BoardView(card.querySelector(".board"), gettext("Replay this game")));
  boards.get(card).show(JSON.parse(card.dataset.cells));
}

function onMessage(game) {
  if (game.type !== "game") return;
  const card = byId(`game-${game.id}`);
  if (!card?.querySelector(".solo-status.accent") || game.over) resyncWanted = true;
  if (!card || game.moves <= Number(card.dataset.moves)) return;
  const direction = DIRECTIONS.find((name) => name[0] === game.lastMove);
  if (game.moves === Number(card.dataset.moves) + 1) boards.get(card).move(direction, game.cells);
  else boards.get(card).show(game.cells);
  card.dataset.moves = game.moves;
  card.querySelector(".figure").textContent = formatNumber(game.score);
}

/** Cards that stay keep their places, so that boards do not jump about. */
function mergeGames(page) {
  for (const card of [...byId("games").children]) {
    if (!page.getElementById(card.id)) card.remove();
  }
  for (const fresh of [...page.getElementById("games").children]) {
    const card = byId(fresh.id);
    if (!card) {
      byId("games").prepend(fresh);
      mount(fresh);
    } else if (Number(fresh.dataset.moves) >= Number(card.dataset.moves)) {
      card.dataset.moves = fresh.dataset.moves;
      card.lastElementChild.replaceWith(fresh.lastElementChild);
      boards.get(card).show(JSON.parse(fresh.dataset.cells));
    }
  }
}

async function resync() {
  resyncWanted = false;
  lastResync = performance.now();
  const html = await send(location.pathname, { cache: "no-cache" })
    .then((response) => response.ok && response.text())
    .catch(() => null);
  if (!html) return;
  const page = new DOMParser().parseFromString(html, "text/html");
  mergeGames(page);
  const results = page.getElementById("results");
  if (!results.isEqualNode(byId("results"))) byId("results").replaceWith(results);
}

for (const card of byId("games").children) mount(card);
const socket = new LiveSocket("/ws/games/2048", { onMessage, onOpen: () => (resyncWanted = true) });
setInterval(() => {
  const wait = resyncWanted || !socket.isOpen ? SOONEST_RESYNC_MS : RESYNC_MS;
  if (!document.hidden && performance.now() - lastResync >= wait) resync();
}, 250);
