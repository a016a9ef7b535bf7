// A game night, in the markup of night_view.html. It follows the night, and enters each heat.
import { explain, get, post, Refusal } from "../arcade/api.js";
import { openDialog } from "../arcade/dialog.js";
import { byId, copyField, write } from "../arcade/dom.js";
import { LiveSocket } from "../arcade/live.js";
import { hearTime, msUntil } from "../arcade/time.js";
import { Boards, fill, standing, step } from "./drawing.js";
import { counted, detail, headline, named, stage } from "./words.js";

/** @import { Scene } from "./words.js" */

const TICK_MS = 250;
const POLL_MS = 3000; // Only while the socket is down.
const SPREAD_MS = 600; // So that a crowd does not all enter in the same instant.

export class NightView {
  #boards = new Boards(byId("night-boards"));
  #triedHeat = 0;
  #delay = Math.random() * SPREAD_MS;
  #stopping = new AbortController();

  /**
   * Without `openDuel`, it only shows the night.
   * @param {Scene} night
   * @param {(duel: {id: string}) => void} [openDuel]
   */
  constructor(night, openDuel) {
    this.openDuel = openDuel;
    this.path = `/api/v1/nights/${night.id}`;
    this.night = night;
    this.#hear(night);
    if (openDuel) this.#listen();
    this.socket = new LiveSocket(`/ws/nights/${night.id}`, {
      onMessage: (/** @type {Scene & {type: string}} */ said) =>
        said.type === "scene" && this.#hear(said),
      onOpen: () => this.#say(""),
      onClose: undefined,
    });
    this.timers = [
      setInterval(() => this.#tick(), TICK_MS),
      setInterval(() => this.socket.isOpen || this.#refresh(), POLL_MS),
    ];
  }

  close() {
    this.#stopping.abort();
    this.socket.close();
    for (const timer of this.timers) clearInterval(timer);
  }

  /** A socket's scene is the same for everyone, and so lacks `you` and `now`. @param {Scene} night */
  #hear(night) {
    if (night.now) hearTime(night.now);
    const wasListed = Boolean(this.#you);
    this.night = { ...night, you: night.you ?? this.night.you };
    if (wasListed && !this.#you && !night.you) this.#refresh();
    this.#draw();
    this.#tick();
  }

  get #you() {
    return this.night.players.find(({ id }) => id === this.night.you.id);
  }

  async #refresh() {
    try {
      this.#hear(await get(this.path));
      this.#say("");
    } catch (error) {
      this.#say(error instanceof Refusal ? error.message : "No connection. Trying again…");
    }
  }

  #tick() {
    const { night } = this;
    const wait = msUntil(night.starts_at);
    write("night-headline", headline(night, Math.ceil(wait / 1000)));
    const mayEnter = night.doors_open && night.you.id && (this.#you?.moves ?? null) === null;
    if (this.openDuel && mayEnter && wait + this.#delay <= 0 && this.#triedHeat !== night.heat) {
      this.#triedHeat = night.heat;
      this.#enter();
    }
  }

  async #enter() {
    try {
      const duel = await post(`${this.path}/play`);
      if (!this.#stopping.signal.aborted) this.openDuel(duel);
    } catch (error) {
      // A latecomer is told so by the page. Anything else may pass: a restart, or a clock that is off.
      const isFinal = ["missed_heat", "forbidden"].includes(Object(error).code);
      if (!isFinal) setTimeout(() => (this.#triedHeat = 0), 1000);
    }
  }

  #draw() {
    const { night } = this;
    const [you, isOver] = [this.#you, night.phase === "over"];
    const isMaker = Boolean(this.openDuel) && night.you.is_maker && !isOver;
    byId("night").dataset.phase = night.phase;
    write("night-stage", stage(night));
    write("night-detail", detail(night, this.openDuel && you));
    write("night-count", counted(night.players.length, "player"));
    fill(
      byId("night-players"),
      night.players.map((player) => standing(night, player, isMaker)),
    );

    const best = isOver ? night.players.filter(({ points }) => points).slice(0, 3) : [];
    fill(byId("podium"), best.map(step));
    this.#boards.show(night);
    const round = Math.max(...night.boards.map((board) => board.round));
    write("night-horizon", `After move ${round}. Boards show only as far as the slowest player.`);

    // Of the heat that comes next for this player, so that they read it while no clock runs.
    const goal = night.goals[night.phase === "countdown" ? night.heat - 1 : night.heat];
    for (const primer of document.querySelectorAll(".primer")) {
      primer.toggleAttribute("hidden", primer.getAttribute("data-goal") !== `${goal}`);
    }

    const mayJoin = !isOver && !night.you.id && !night.you.removed;
    const needsSignIn = night.you.is_guest && !night.takes_guests;
    reveal({
      podium: best.length > 0,
      "night-rules": !isOver && Boolean(goal) && !you?.finishes.length && !you?.playing,
      watching: night.boards.length > 0,
      "night-invite":
        !isOver && (night.phase === "lobby" || !this.openDuel || !night.boards.length),
      "join-night": mayJoin && !needsSignIn,
      "name-field": night.you.is_guest,
      "sign-in-to-join": mayJoin && needsSignIn,
      "to-board": Boolean(you?.playing),
      maker: isMaker,
      "start-night": night.phase === "lobby",
      "another-night": isOver,
    });
  }

  #listen() {
    /** @type {(id: string, type: string, listener: (event: Event) => void) => void} */
    const on = (id, type, listener) =>
      byId(id).addEventListener(type, listener, { signal: this.#stopping.signal });
    on("join-night", "submit", (event) => {
      event.preventDefault();
      this.#act(
        "join",
        Object.fromEntries(new FormData(/** @type {HTMLFormElement} */ (event.target))),
      );
    });
    on("copy-night", "click", () => copyField(byId("night-link"), byId("copy-night")));
    on("to-board", "click", () => this.#enter());
    on("start-night", "click", () => this.#act("start"));
    on("end-night", "click", async () => {
      if (await confirmed("End the night? A heat that is on counts as it stands.", "End it")) {
        this.#act("end");
      }
    });
    on("night-players", "click", async ({ target }) => {
      const chosen = target instanceof HTMLButtonElement && Number(target.value);
      const player = this.night.players.find(({ id }) => id === chosen);
      if (player && (await confirmed(`Remove ${named(player)} from the night?`, "Remove"))) {
        this.#act("remove", { player: player.id });
      }
    });
  }

  /** @type {(action: string, body?: object) => Promise<void>} */
  #act = async (action, body) => {
    byId("night").inert = true; // So that a double tap joins one guest.
    try {
      this.#hear(await post(`${this.path}/${action}`, body));
      this.#say("");
    } catch (error) {
      this.#say(explain(error));
    }
    byId("night").inert = false;
  };

  /** @param {string} problem */
  #say(problem) {
    write("night-problem", problem);
    reveal({ "night-problem": Boolean(problem) });
  }
}

/** A shared screen has no controls. @param {Record<string, boolean>} parts */
function reveal(parts) {
  for (const [id, isShown] of Object.entries(parts)) byId(id)?.toggleAttribute("hidden", !isShown);
}

/** @type {(question: string, yes: string) => Promise<boolean>} */
function confirmed(question, yes) {
  const dialog = /** @type {HTMLDialogElement} */ (byId("night-confirm"));
  write("night-question", question);
  write("night-yes", yes);
  dialog.returnValue = "";
  openDialog(dialog);
  return new Promise((answer) => {
    dialog.addEventListener("close", () => answer(dialog.returnValue === "yes"), { once: true });
  });
}
