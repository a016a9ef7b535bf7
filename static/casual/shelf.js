// The games that this browser holds: the one on the board, and any other that the site has yet to
// be sent. Every tab reads and writes them here at each move, so two tabs are one game.
import { preferences } from "../arcade/storage.js";
import { MOVE_LENGTH, sharedBy } from "./record.js";

const [CURRENT, UNSENT, BESTS] = ["casual-game", "casual-unsent", "casual-bests"];
// So that a move writes little, the current game holds only its latest moves, and in `earlier` how
// many characters of this come before them.
const EARLIER = "casual-earlier-moves";
const LONGEST_TAIL = 500 * MOVE_LENGTH;

/**
 * Browsers hold these for years, so every release must read each field as it is here.
 * @typedef {object} Game
 * @property {string} key
 * @property {number} rows
 * @property {number} columns
 * @property {number[]} start
 * @property {string} moves
 * @property {boolean} usedUndo
 * @property {number} playedAt
 * @property {string} revision The one that the site last had, if any.
 * @property {number} kept How many moves it shares with that revision.
 * @property {boolean} isUnsent
 * @property {boolean} [isChosen] Its player asked for it, so no other device's takes its place.
 * @property {boolean} [isPutAway]
 */

/** @type {{text: string | null, game: Game | null, earlier: number}} The current game, as last seen. */
let seen = { text: null, game: null, earlier: 0 };

/** @param {string} name */
const read = (name) => JSON.parse(preferences.get(name));

/** @type {(name: string, value: unknown) => void} */
function write(name, value) {
  if (!preferences.set(name, JSON.stringify(value))) shelf.isRefused = true;
}

function readCurrent() {
  const text = preferences.get(CURRENT);
  if (text !== seen.text) {
    const { earlier = 0, ...game } = JSON.parse(text) ?? {};
    if (earlier) game.moves = preferences.get(EARLIER).slice(0, earlier) + game.moves;
    seen = { text, game: game.key ? game : null, earlier };
  }
  return seen.game;
}

/** @param {Game | null} game */
function writeCurrent(game) {
  const moves = game?.moves ?? "";
  const shared = MOVE_LENGTH * sharedBy(readCurrent()?.moves ?? "", moves);
  let earlier = Math.min(seen.earlier, shared);
  if (!game || moves.length - earlier > LONGEST_TAIL) {
    if (preferences.set(EARLIER, moves)) earlier = moves.length;
  }
  write(CURRENT, game && { ...game, earlier, moves: moves.slice(earlier) });
  seen = { text: preferences.get(CURRENT), game, earlier };
}

/** As a UUID would be, which a page on plain http cannot ask for. */
export const newKey = () =>
  [...crypto.getRandomValues(new Uint8Array(16))]
    .map((byte) => byte.toString(16).padStart(2, "0"))
    .join("");

/** @param {Game} game Each kind has a best of its own. */
export const kindOf = ({ rows, columns, usedUndo }) =>
  `${rows}x${columns}${usedUndo ? "-undo" : ""}`;

export const shelf = {
  isRefused: false, // The browser would not store something.

  /** @returns {Game | null} */
  get current() {
    return readCurrent();
  },
  set current(game) {
    writeCurrent(game);
  },

  /** @returns {Game[]} */
  get others() {
    return read(UNSENT) ?? [];
  },

  /** @returns {Game[]} */
  get all() {
    return [...this.others, this.current].filter(Boolean);
  },

  /** @param {Game} game One that is off the board is held only until the site has it. */
  setAside(game) {
    const rest = this.others.filter(({ key }) => key !== game.key);
    write(UNSENT, game.isUnsent ? [...rest, game] : rest);
  },

  /** @type {(key: string, change: (game: Game) => Game) => void} */
  change(key, change) {
    const game = shelf.all.find((each) => each.key === key);
    if (!game) return;
    if (key === shelf.current?.key) shelf.current = change(game);
    else {
      const rest = shelf.others.map((each) => (each.key === key ? change(each) : each));
      write(
        UNSENT,
        rest.filter(({ isUnsent }) => isUnsent),
      );
    }
  },

  /** @returns {Record<string, number>} */
  get bests() {
    return read(BESTS) ?? {};
  },

  /** @param {Record<string, number>} scores By kind. Gives the bests. */
  noteScores(scores) {
    const { bests } = this;
    const higher = Object.entries(scores).filter(([kind, score]) => score > (bests[kind] ?? 0));
    if (higher.length) write(BESTS, Object.assign(bests, Object.fromEntries(higher)));
    return bests;
  },

  /** @param {(game: Game) => boolean} isKept */
  forget(isKept) {
    if (this.current && !isKept(this.current)) writeCurrent(null);
    write(UNSENT, this.others.filter(isKept));
    write(BESTS, null); // Last, or another tab would take a best from the game that is going.
  },
};
