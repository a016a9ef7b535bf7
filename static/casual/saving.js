// Keeps the shelf and the site in step, whenever there is a network. No move waits for it.
import { get, post } from "../arcade/api.js";
import { preferences } from "../arcade/storage.js";
import { host, later } from "../arcade/visit.js";
import { countOf, MOVE_LENGTH, sharedBy } from "./record.js";
import { newKey, shelf } from "./shelf.js";

const PATH = "/api/v1/casual";
const AFTER_A_PAUSE_MS = 2000;
const AT_LEAST_EVERY_MS = 15_000;
const FIRST_RETRY_MS = 1000; // A phone says that it is online before it is.
const LONGEST_IDLE_SECONDS = 10 * 365 * 24 * 3600;
const MOST_TRIES = 3;
const LONGEST_KEPT_ALIVE = 30_000; // A request that is this small may outlast its page.
const PASSED_OVER = "casual-passed-over";

/** @typedef {import("./shelf.js").Game} Game */
/** @typedef {{key: string, revision: string, status: string, score: number}} Listed */

/** @param {string} path If the account has been erased, whatever the site had of it goes. */
const read = (path) =>
  get(path).catch((error) => {
    if (error.code === "erased") {
      shelf.forget(({ revision }) => !revision);
      host.reload();
    }
    throw error;
  });

/** @type {(key: string) => Promise<Game | null>} */
async function fetchGame(key) {
  try {
    const { used_undo, ...game } = await read(`${PATH}/${key}`);
    const kept = countOf(game.moves);
    return { ...game, usedUndo: used_undo, kept, isUnsent: false, playedAt: Date.now() };
  } catch (error) {
    if (Object(error).status === 404) return null;
    throw error;
  }
}

/** @param {Game} game */
const asNew = (game) => ({ ...game, revision: "", kept: 0, isUnsent: true });

/**
 * What becomes of our game, now that the site turns out to have another revision, or none.
 * @type {(ours: Game, theirs: Game | null) => Game}
 */
function reconciled(ours, theirs) {
  if (!theirs) return asNew(ours);
  if (ours.revision === theirs.revision) return ours; // Our own earlier save had overtaken this one.
  const shared = sharedBy(ours.moves, theirs.moves);
  if (shared === theirs.kept) return { ...ours, revision: theirs.revision, kept: shared };
  if (shared === countOf(ours.moves)) return theirs;
  return { ...asNew(ours), key: newKey() }; // They went different ways, so both are kept.
}

export class Saving {
  hasPlayer = false;
  /** @type {Listed | undefined} A game that is on, and not on this board. */
  other;
  #work = Promise.resolve();
  #dueBy = Infinity;
  #failures = 0;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;

  /**
   * @param {number} worthKeeping A visitor becomes a guest only after this many moves.
   * @param {() => void} onChange
   */
  constructor(worthKeeping, onChange) {
    this.worthKeeping = worthKeeping;
    this.onChange = onChange;
  }

  get isFailing() {
    return this.#failures > 0;
  }

  /** @param {Game} game */
  isWorthKeeping(game) {
    return countOf(game.moves) >= this.worthKeeping;
  }

  sendSoon(wait = AFTER_A_PAUSE_MS) {
    this.#dueBy = Math.min(this.#dueBy, performance.now() + AT_LEAST_EVERY_MS);
    clearTimeout(this.#timer);
    const due = Math.min(wait, this.#dueBy - performance.now());
    this.#timer = later(() => (this.isFailing ? this.catchUp() : this.send()), due);
  }

  send() {
    return this.#inTurn(async () => {
      if (await this.#sendAll()) await this.#look(false);
    });
  }

  /** For a page that is going, or that has no board. It waits for no turn, and tries only once. */
  async flush() {
    if (this.hasPlayer) await this.#sendAll().catch(() => {});
  }

  /** Its player has gone on with this board, so the other game is not offered here again. */
  passOver() {
    const earlier = preferences.get(PASSED_OVER)?.split(" ").slice(0, 10) ?? [];
    if (this.other) preferences.set(PASSED_OVER, [this.other.revision, ...earlier].join(" "));
    this.other = undefined;
  }

  /** Also takes up what was played elsewhere, unless that would move a board that is in use. */
  catchUp() {
    return this.#inTurn(async () => {
      const before = shelf.current;
      await this.#sendAll(before.revision ? 1 : this.worthKeeping);
      const isSpare = before.revision
        ? !before.isUnsent
        : !(before.isChosen || this.isWorthKeeping(before));
      await this.#look(isSpare && shelf.current.playedAt === before.playedAt);
      await this.#sendAll();
    });
  }

  /** @param {string} key Of a game on the site, to put on the board. */
  open(key) {
    return this.#inTurn(async () => {
      await this.#sendAll(this.worthKeeping);
      const game = await fetchGame(key);
      if (!game || key === shelf.current.key) return;
      const { current } = shelf;
      if (current.revision || this.isWorthKeeping(current)) shelf.setAside(current);
      shelf.current = { ...game, isUnsent: true }; // Sending it makes it the latest.
      this.other = undefined;
      await this.#sendAll();
    });
  }

  /** @param {() => Promise<void>} work */
  #inTurn(work) {
    clearTimeout(this.#timer);
    this.#dueBy = Infinity;
    this.#work = this.#work.then(async () => {
      try {
        await work();
        this.#failures = 0;
      } catch {
        this.sendSoon(FIRST_RETRY_MS * 2 ** this.#failures++);
      }
      this.onChange();
    });
    return this.#work;
  }

  /** True if another device had saved one of them meanwhile. */
  async #sendAll(fewestMoves = this.hasPlayer || shelf.isRefused ? 1 : this.worthKeeping) {
    /** @param {Game} game */
    const isDue = (game) =>
      game.isUnsent && (game.revision || game.isPutAway || countOf(game.moves) >= fewestMoves);
    for (let tries = 0; tries < MOST_TRIES; tries++) {
      let wasOutOfDate = false;
      for (const game of shelf.all.filter(isDue)) {
        if (!(await this.#sendOne(game))) wasOutOfDate = true;
      }
      if (!wasOutOfDate) return tries > 0;
    }
    throw new Error("Another device keeps saving this game.");
  }

  /** @param {Game} sent */
  async #sendOne(sent) {
    const { key, rows, columns, start, kept } = sent;
    const idle = Math.round((Date.now() - sent.playedAt) / 1000);
    try {
      const body = {
        ...{ rows, columns, start, kept, revision: sent.revision },
        moves: sent.moves.slice(MOVE_LENGTH * kept),
        used_undo: sent.usedUndo,
        is_put_away: Boolean(sent.isPutAway),
        idle_seconds: Math.min(Math.max(idle, 0), LONGEST_IDLE_SECONDS),
      };
      const keepalive = body.moves.length < LONGEST_KEPT_ALIVE;
      const { revision, player } = await post(`${PATH}/${key}`, body, { keepalive });
      shelf.change(key, (game) => ({
        ...game,
        revision,
        kept: sharedBy(game.moves, sent.moves),
        isUnsent: game.playedAt !== sent.playedAt || game.isPutAway !== sent.isPutAway,
      }));
      this.#notePlayer(player);
      return true;
    } catch (error) {
      if (Object(error).code !== "out_of_date") throw error;
      const theirs = await fetchGame(key);
      shelf.change(key, (ours) => reconciled(ours, theirs));
      return false;
    }
  }

  /** @param {number} player */
  #notePlayer(player) {
    this.hasPlayer = true;
    // Or refresh.js would take the new guest for somebody else, and reload Home in mid-game.
    const { dataset } = document.body;
    dataset.drawnFor &&= dataset.drawnFor.replace("None", `${player}`);
  }

  /** @param {boolean} mayReplace */
  async #look(mayReplace) {
    const ours = shelf.current;
    /** @type {{has_player: boolean, games: Listed[], bests: {kind: string, score: number}[]}} */
    const { has_player, games, bests } = await read(`${PATH}?key=${ours.key}`);
    this.hasPlayer = has_player;
    shelf.noteScores(Object.fromEntries(bests.map(({ kind, score }) => [kind, score])));
    const latest = games.find(({ status }) => status !== "abandoned");
    if (has_player && ours.revision && !games.some(({ key }) => key === ours.key)) {
      shelf.change(ours.key, asNew); // As after a restored backup, or a lost cookie.
    } else if (
      mayReplace &&
      latest &&
      `${latest.key} ${latest.revision}` !== `${ours.key} ${ours.revision}`
    ) {
      const game = await fetchGame(latest.key);
      if (game && shelf.current.playedAt === ours.playedAt) shelf.current = game;
    }
    const { key } = shelf.current;
    const passed = preferences.get(PASSED_OVER) ?? "";
    const others = games.filter((game) => game.status === "playing" && game.key !== key);
    this.other = others.find(({ revision }) => !passed.includes(revision));
  }
}
