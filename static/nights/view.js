// A game night, in the markup of night_view.html. It follows the night, and enters each heat.
import { explain, get, post, Refusal } from "../arcade/api.js";
import { keepAwake } from "../arcade/awake.js";
import { openDialog } from "../arcade/dialog.js";
import { byId, copyField, write } from "../arcade/dom.js";
import { gettext, ngettext } from "../arcade/language.js";
import { LiveSocket } from "../arcade/live.js";
import { hearPageTime, hearTime, msUntil } from "../arcade/time.js";
import { later, listen, repeat } from "../arcade/visit.js";
import { Boards, fill, podium, removed, standing } from "./drawing.js";
import { detail, headline, isTooLate, named, stage } from "./words.js";

/** @import { Scene } from "./words.js" */

const TICK_MS = 250;
const POLL_MS = 3000; // Only for what the socket does not bring.
const AWAKE_WITHIN_MS = 3_600_000;
const BOARD_DUE_MS = 2500; // Before the start. Pages ask at random until then, to spread a crowd.

/** Whether the socket's standings differ from those shown. @type {(said: Scene, shown: Scene) => boolean} */
const differs = (said, shown) =>
  said.player_count !== shown.player_count ||
  said.players.some(({ id, name, points }) => {
    const row = shown.players.find((player) => player.id === id);
    return row?.name !== name || row.points !== points;
  });

export class NightView {
  #boards = new Boards(byId("night-boards"));
  #triedHeat = 0;
  #turn = Math.random();
  #showsAll = false;
  #isRenaming = false;
  #hasEndedIt = false;

  /**
   * Without `openDuel`, it only shows the night.
   * @param {Scene} night
   * @param {(duel: {id: string}) => void} [openDuel]
   */
  constructor(night, openDuel) {
    this.openDuel = openDuel;
    this.path = `/api/v1/nights/${night.id}`;
    hearPageTime(night.now);
    this.#show(night);
    if (openDuel) this.#listen();
    this.socket = new LiveSocket(() => `/ws/nights/${night.id}${this.#isAway ? "?away" : ""}`, {
      onMessage: (/** @type {Scene & {type: string}} */ said) =>
        said.type === "scene" && this.#hearSocket(said),
      onOpen: () => {
        this.#say("");
        this.#sayWhere();
      },
      onClose: undefined,
    });
    repeat(() => this.#tick(), TICK_MS);
    repeat(() => (this.#showsAll || !this.socket.isOpen) && this.#poll(), POLL_MS);
    listen(document, "visibilitychange", () => this.#sayWhere());
    // They may have been to Discord, to become a member or to prove that they moderate.
    listen(window, "focus", () => this.night.takes_guests || this.#poll());
    keepAwake(() => this.night.phase !== "over" && msUntil(this.night.starts_at) < AWAKE_WITHIN_MS);
  }

  get #isAway() {
    return document.hidden || !this.openDuel;
  }

  get #you() {
    return this.night.players.find(({ id }) => id === this.night.you.id);
  }

  #sayWhere() {
    this.socket.send({ type: this.#isAway ? "away" : "back" });
  }

  /** It has the leaders and their latest finishes alone, and no `you`. @param {Scene} said */
  #hearSocket(said) {
    const { you, phase, players } = this.night;
    const isOver = said.phase === "over";
    const isRecounted = isOver && differs(said, this.night);
    if (said.own !== you.id || isOver !== (phase === "over") || isRecounted) {
      // If the two ids still differ, the socket is older than a sign-in in another tab.
      this.#refresh().then(
        (did) => did && said.own !== this.night.you.id && this.socket.reconnect(),
      );
    }
    if (!isOver) this.#show({ ...said, you, ...(this.#showsAll && { players }) });
  }

  /** @param {Scene} night */
  #show(night) {
    this.night = night;
    this.#draw();
    this.#tick();
  }

  #poll() {
    if (!document.hidden && !(this.socket.isOpen && this.night.phase === "over")) this.#refresh();
  }

  /** Whether the site answered. */
  async #refresh() {
    try {
      const night = await get(`${this.path}?all=${this.#showsAll}&away=${this.#isAway}`);
      hearTime(night.now);
      this.#show(night);
      this.#say("");
      return true;
    } catch (error) {
      this.#say(error instanceof Refusal ? error.message : gettext("No connection. Trying again…"));
      if (!(error instanceof Refusal)) later(() => this.socket.isOpen && this.#refresh(), POLL_MS);
      return false;
    }
  }

  #tick() {
    const { night } = this;
    const wait = msUntil(night.starts_at);
    const words = headline(night, Math.ceil(wait / 1000));
    write("night-headline", words);
    document.title = `${words} · ${night.title}`; // Which shows while they chat in another tab.
    const mayEnter = night.doors_open && night.you.id && (this.#you?.moves ?? null) === null;
    const isDue = wait <= BOARD_DUE_MS + this.#turn * (night.lead_ms - BOARD_DUE_MS);
    if (mayEnter && isDue && !this.#isAway && this.#triedHeat !== night.heat) {
      this.#triedHeat = night.heat;
      this.#enter();
    }
  }

  async #enter() {
    try {
      this.openDuel(await post(`${this.path}/play`));
    } catch (error) {
      // A latecomer is told so by the page. Anything else may pass: a restart, or a clock that is off.
      const isFinal = ["missed_heat", "forbidden"].includes(Object(error).code);
      if (!isFinal) later(() => (this.#triedHeat = 0), 1000);
    }
  }

  #draw() {
    const { night } = this;
    const [you, isOver] = [this.openDuel && this.#you, night.phase === "over"];
    const mayRun = Boolean(this.openDuel) && night.you.may_run && !isOver;
    byId("night").dataset.phase = night.phase;
    write("night-stage", stage(night));
    write("night-detail", detail(night, night.you.id ? you : undefined, Boolean(this.openDuel)));
    write("night-count", ngettext("%(count)s player", "%(count)s players", night.player_count));
    fill(
      byId("night-players"),
      night.players.map((player) => standing(night, player, mayRun)),
    );
    const more = night.player_count - night.players.length;
    write(
      "night-more",
      this.openDuel
        ? ngettext("Show all %(count)s", "Show all %(count)s", night.player_count)
        : ngettext("and %(count)s more", "and %(count)s more", more),
    );

    const steps = isOver ? podium(night) : [];
    fill(byId("podium"), steps);
    this.#boards.show(night);
    const round = Math.max(0, ...night.boards.map((board) => board.round));
    write(
      "night-horizon",
      gettext("After move %(move)s. Boards show only as far as the slowest player.", {
        move: round,
      }),
    );

    // Of the heat that comes next for this player, so that they read it while no clock runs.
    const goal = night.goals[night.phase === "countdown" ? night.heat - 1 : night.heat];
    for (const primer of document.querySelectorAll(".primer")) {
      primer.toggleAttribute("hidden", primer.getAttribute("data-goal") !== `${goal}`);
    }

    const isIn = Boolean(night.you.id) && !isOver;
    const mayJoin = !isOver && !isIn && !night.you.removed && !isTooLate(night);
    const needsSignIn = night.you.is_guest && !night.takes_guests;
    if (this.openDuel) {
      write("join-button", isIn ? gettext("Change your name") : gettext("Join"));
      write(
        "end-night",
        night.weekly && !night.heat ? gettext("Skip this week") : gettext("End the night"),
      );
      byId("start-night").classList.toggle("primary", isIn);
      fill(byId("removed-players"), night.you.may_admit.map(removed));
      if (night.next_week) byId("next-night").setAttribute("href", `/nights/${night.next_week}`);
    }
    reveal({
      podium: steps.length > 0,
      "night-rules": !isOver && Boolean(goal) && !you?.points && !you?.playing,
      "next-heat": night.phase === "heat",
      watching: night.boards.length > 0,
      "night-invite":
        !isOver && (night.phase === "lobby" || !this.openDuel || !night.boards.length),
      visitor: night.you.is_visitor && (isIn || (mayJoin && !needsSignIn)) && !night.finalists,
      "join-night": (mayJoin && !needsSignIn) || (isIn && this.#isRenaming),
      "name-field": night.you.is_guest || Boolean(night.you.name),
      "sign-in-to-join": mayJoin && needsSignIn,
      "to-board": isIn && Boolean(you?.playing),
      "night-more": more > 0,
      "own-place": isIn,
      rename: Boolean(night.you.name) && !this.#isRenaming,
      maker: mayRun,
      "start-night": night.phase === "lobby",
      "stop-repeating": night.weekly,
      "end-for-good": night.weekly,
      "comes-back": this.#hasEndedIt && (night.weekly || Boolean(night.next_week)),
      "next-week": Boolean(night.next_week),
      removed: night.you.may_admit.length > 0,
      "another-night": isOver,
    });
  }

  #listen() {
    const form = /** @type {HTMLFormElement} */ (byId("join-night"));
    /** @type {(id: string, listener: (event: Event) => void) => void} */
    const onClick = (id, listener) => listen(byId(id), "click", listener);
    form.querySelector("input").value = this.night.you.name;
    listen(form, "submit", async (event) => {
      event.preventDefault();
      if (!(await this.#act("join", Object.fromEntries(new FormData(form))))) return;
      this.#isRenaming = false;
      this.#draw();
      if (this.night.you.is_guest) this.socket.reconnect(); // It was opened before their cookie.
    });
    onClick("rename", () => {
      this.#isRenaming = true;
      this.#draw();
      form.querySelector("input").focus();
    });
    onClick("leave-night", () => this.#act("leave"));
    onClick("copy-night", () => copyField(byId("night-link"), byId("copy-night")));
    onClick("to-board", () => this.#enter());
    onClick("night-more", () => {
      this.#showsAll = true;
      this.#refresh();
    });
    onClick("start-night", () => this.#act("start"));
    onClick("stop-repeating", () => this.#act("repeat", { weekly: false }));
    onClick("end-night", () => this.#end(false));
    onClick("end-for-good", () => this.#end(true));
    onClick("removed-players", ({ target }) => {
      if (target instanceof HTMLButtonElement) this.#act("admit", { player: Number(target.value) });
    });
    onClick("night-players", async ({ target }) => {
      const chosen = target instanceof HTMLButtonElement && Number(target.value);
      const player = this.night.players.find(({ id }) => id === chosen);
      if (!player) return;
      const question = gettext("Remove %(name)s from the night?", { name: named(player) });
      if (await confirmed(question, gettext("Remove"))) this.#act("remove", { player: player.id });
    });
  }

  /** @param {boolean} isForGood */
  async #end(isForGood) {
    const { heat, weekly } = this.night;
    const warnings = heat ? [gettext("A race that is on counts as it stands.")] : [];
    if (isForGood) warnings.push(gettext("It will not repeat."));
    else if (weekly) warnings.push(byId("comes-back").textContent);
    if (!(await confirmed(gettext("End the night?"), gettext("End it"), warnings))) return;
    if (isForGood && !(await this.#act("repeat", { weekly: false }))) return;
    this.#hasEndedIt = await this.#act("end");
    this.#draw();
  }

  /** Whether it was done. @type {(action: string, body?: object) => Promise<boolean>} */
  #act = async (action, body) => {
    byId("night").inert = true; // So that a double tap joins one guest.
    try {
      this.#show(await post(`${this.path}/${action}`, body));
      this.#say("");
      return true;
    } catch (error) {
      this.#say(explain(error));
      byId("night-problem").scrollIntoView({ block: "nearest" });
      return false;
    } finally {
      byId("night").inert = false;
    }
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

/** @type {(question: string, yes: string, warnings?: string[]) => Promise<boolean>} */
function confirmed(question, yes, warnings = []) {
  const dialog = /** @type {HTMLDialogElement} */ (byId("night-confirm"));
  write("night-question", question);
  write("night-warning", warnings.join(" "));
  write("night-yes", yes);
  dialog.returnValue = "";
  openDialog(dialog);
  return new Promise((answer) => {
    dialog.addEventListener("close", () => answer(dialog.returnValue === "yes"), { once: true });
  });
}
