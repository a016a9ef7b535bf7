// The duel page, for a player or a spectator: wires the boards, the connection and the controls.
import { explain, post } from "../../arcade/api.js";
import { openDialog } from "../../arcade/dialog.js";
import { byId, copyField, pageData, write } from "../../arcade/dom.js";
import { gettext } from "../../arcade/language.js";
import { tabMemory } from "../../arcade/storage.js";
import { knowTime, msUntil } from "../../arcade/time.js";
import { host, later, mayTakeFocus, pause, repeat } from "../../arcade/visit.js";
import { BoardView } from "../board.js";
import { Guide } from "../guide.js";
import { describeBoard } from "../rules.js";
import { ShareDialog } from "../share.js";
import { turnFor } from "../turn.js";
import { showAchievements } from "./achievements.js";
import { Clock } from "./clock.js";
import { Connection } from "./connection.js";
import { offerCorners } from "./corner.js";
import { display } from "./display.js";
import { celebrate, cue, cueSlide } from "./effects.js";
import { Field } from "./field.js";
import { Follower } from "./follower.js";
import { listenForButtons, listenForKeys, listenForSwipes } from "./input.js";
import { showLesson } from "./lesson.js";
import { Mover } from "./mover.js";
import { readingKeys, say, sayMoves, sayStuck } from "./speech.js";
import { Timing } from "./timing.js";
import * as words from "./words.js";

const RESULT_DELAY_MS = 500;
const CELEBRATION_MS = 1500;
const REFUSAL_MS = 5000;
const TICK_MS = 1000;
const CONNECTION_NOTES = {
  offline: gettext("Connection lost. Your moves are saved; reconnecting…"),
  unsaved: gettext("Connection lost. Your last move is not saved yet, so keep this page open."),
  gone: gettext("This duel is private now, or the site no longer has it. If you have been signed out, sign in again."),
};
const HTTP_NOTE = gettext("This network blocks live connections, so the game may be a little slower.");
const REWOUND_NOTE = gettext("The site went back to a backup, so the latest moves of this duel were lost.");

let snapshot = pageData("snapshot");
let connectionState = "live";
let refusal = "";
let resultShown = null;
let celebratesUntil = 0;
let achievements = null;
let knowsTime = false;
let hasLesson = false;
let isSeen = false;
let wasRewound = tabMemory.get("rewound") === snapshot.id; // Until their next move.
tabMemory.set("rewound", null);
const since = { you: Date.now(), opponent: Date.now() }; // Their last move, or its falling due.

const isPlayer = words.isPlayer(snapshot);
const nearSeat = snapshot.seat ?? 0;
const nearView = new BoardView(byId("you-board"), isPlayer ? gettext("Your board") : snapshot.you.name, turnFor(snapshot.format));
const farView = snapshot.opponent && new BoardView(byId("opponent-board"), gettext("The other board"), nearView.turn);
const guide = isPlayer && snapshot.guided ? new Guide(nearView, showStop) : null;
const clocks = {
  you: new Clock(byId("you-clock"), () => {
    cue("low");
    say(gettext("%(time)s left on your clock.", { time: byId("you-clock").textContent }));
  }),
  ...(farView && { opponent: new Clock(byId("opponent-clock")) }),
};
const follower = (view, side, seat) => new Follower(view, side, { duelId: snapshot.id, seat, onStep: render });
const timing = isPlayer ? new Timing(snapshot.id, byId("timing")) : null;
const sharing = new ShareDialog(snapshot);

const field = byId("field") && new Field(() => connection);
const far = farView && follower(farView, snapshot.opponent, 1 - nearSeat);
const near = isPlayer
  ? new Mover(nearView, snapshot, {
      guide,
      send(move, options) {
        timing.moveSent();
        connection.sendMove(move, options);
      },
      onSlid: cueSlide,
      onMoved(before, after) {
        wasRewound = false;
        timing.moveAnswered(before.round);
        sayMoves(nearView, before, after);
      },
      onStuck: (direction) => sayStuck(nearView.turn.shown(direction)),
      onDropped: () => tell(gettext("Your last moves were not played: the board was still waiting for the site.")),
    })
  : follower(nearView, snapshot.you, 0);

const connection = new Connection(snapshot, {
  onSnapshot: update,
  onOpen: () => field?.follow(),
  onField: (latest) => field.hear(latest),
  onRefusal(error) {
    if (isPlayer) near.takeBack();
    if (error.code !== "wrong_round") tell(error.message); // That one is only a second tab.
    connection.refresh();
  },
  onRewound() {
    if (isPlayer) tabMemory.set("rewound", snapshot.id);
    host.reload();
  },
  onState(state) {
    if (state === "gone" && isPlayer) near.takeBack();
    if (state === connectionState) return;
    connectionState = state;
    if (state === "gone") for (const id in clocks) clocks[id].set(null);
    render();
  },
});

function update(latest) {
  if (latest.you.round !== snapshot.you.round) since.you = Date.now();
  if (latest.opponent?.round !== snapshot.opponent?.round || !words.awaitsJev(snapshot)) since.opponent = Date.now();
  if (isPlayer) mark(snapshot.you, latest.you);
  if (latest.daily) knowTime().then((knows) => (knowsTime = knows));
  snapshot = latest;
  for (const id in clocks) clocks[id].set(latest[id].clock);
  sharing.show(latest);
  far?.follow(latest.opponent);
  field?.show(latest);
  if (isPlayer) near.update(latest);
  else near.follow(latest.you);
  if (isPlayer && !near.canMove) timing.flush();
  render();
}

function showStop(reason) {
  const hadFocus = byId("stopped").contains(document.activeElement);
  byId("stopped").hidden = !reason;
  write("stopped-reason", reason ?? "");
  if (reason) cue("low");
  if (reason || hadFocus) byId(reason ? "choose-again" : "duel").focus({ preventScroll: true, focusVisible: false });
}

function mark(before, after) {
  if (words.hasPeak(after, snapshot) && !words.hasPeak(before, snapshot)) {
    celebratesUntil = Date.now() + CELEBRATION_MS;
    celebrate(nearView.root.parentElement);
  } else if (words.isPlaying(before) && !words.isPlaying(after)) cue("end");
}

/** The snapshot as the boards show it, so that no word runs ahead of a board that is catching up. */
function shown() {
  const isCatchingUp = far?.isCatchingUp || near.isCatchingUp;
  const still = (id) => ({ stillMs: Date.now() - since[id], isOutOfTime: clocks[id].leftMs === 0 });
  const [you, opponent] = [{ ...near.side, ...still("you") }, far && { ...far.side, ...still("opponent") }];
  const msLeft = knowsTime && snapshot.deadline ? msUntil(snapshot.deadline) : Infinity;
  return { ...snapshot, you, opponent, msLeft, isGone: connectionState === "gone", ...(isCatchingUp && { head: null, verdict: null, can_stop: false }) };
}

function render() {
  const duel = shown();
  const state = connectionState === "offline" && near.hasUnsavedMove ? "unsaved" : connectionState;
  display(duel, refusal || CONNECTION_NOTES[state] || (wasRewound ? REWOUND_NOTE : undefined));
  if (connectionState === "http" && !byId("note-text").textContent) write("note-text", HTTP_NOTE);
  // Unless somebody is looking, the result should still wait on their home page.
  if (isPlayer && !isSeen && !field?.isBusy && !document.hidden && words.isSettled(duel) && (words.isOver(duel) || !words.isPlaying(duel.you))) {
    isSeen = true;
    post("/api/v1/results/seen", { duels: [duel.id] }).catch(() => (isSeen = false));
  }
  if (words.hasResult(duel) && !resultShown) {
    resultShown = pause(Math.max(RESULT_DELAY_MS, celebratesUntil - Date.now())).then(() => openDialog(byId("result")));
  }
  if (!hasLesson && !words.wasNeverPlayed(duel) && (words.isOver(duel) || (isPlayer && !words.isPlaying(duel.you)))) {
    hasLesson = true;
    showLesson(duel, () => !field?.isBusy && (snapshot.verified !== null || !snapshot.head));
  }
  if (isPlayer && resultShown && duel.verified && !field?.isBusy && !words.wasNeverPlayed(duel) && connectionState !== "gone") {
    const standing = `${duel.on_board} ${snapshot.verdict.text}`; // A result can move, leave its board, and come back.
    if (achievements !== standing) showAchievements(duel.id, celebratesUntil && !achievements ? resultShown : null).catch(() => (achievements = null)); // Or again at the next tick.
    achievements = standing;
  }
}

function tell(message) {
  refusal = message;
  render();
  later(() => {
    if (refusal === message) refusal = "";
    render();
  }, REFUSAL_MS);
}

async function act(action, failure) {
  if (await connection.act(action)) tell(failure);
}

async function begin({ currentTarget: button }, terms) {
  button.disabled = true;
  try {
    host.go(`/duels/${(await post(`${connection.path}/rematch`, terms)).id}`);
  } catch (error) {
    byId("result").close();
    tell(explain(error));
    connection.refresh();
    button.disabled = false;
  }
}

const rematch = (event) => begin(event, { offer: snapshot.rematch });
const move = (direction) => isPlayer && connectionState !== "gone" && !field?.isWaiting && clocks.you.leftMs > 0 && near.request(nearView.turn.meant(direction));
listenForButtons(byId("pad"), move);
listenForSwipes(document.querySelector("main"), move);
const theirBoard = () => (farView ? describeBoard(farView.drawnCells) : (byId("field")?.innerText ?? ""));
listenForKeys(move, readingKeys(() => nearView, () => words.score(shown(), byId("you-clock").textContent), theirBoard));

const cancel = () => act("cancel", gettext("The site did not answer, so the challenge still stands. Try again."));
const clicks = {
  retry: () => act("retry", gettext("The site did not answer, so Jev is still paused. Try again.")),
  "confirm-stop": () => act("stop", gettext("The site did not answer, so the duel is still on. Try again.")),
  cancel: () => (snapshot.you.round ? openDialog(byId("cancel-dialog")) : cancel()),
  "confirm-cancel": cancel,
  "confirm-resign": () => act("resign", gettext("The site did not answer, so you have not resigned. Try again.")),
  "confirm-switch": () => act("switch-to-practice", gettext("The site did not answer, so you are still playing Jev. Try again.")),
  hint: () => say(guide.hint()),
  "choose-again": () => guide.takeBack(),
  insist: () => near.request(guide.giveWay()),
  "copy-invite": ({ target }) => copyField(byId("invite"), target),
  again: rematch,
  rematch,
  "next-level": (event) => begin(event, { level: words.nextLevel(snapshot) }),
};
for (const [id, handler] of Object.entries(clicks)) byId(id)?.addEventListener("click", handler);
for (const button of document.querySelectorAll("[data-opens]")) {
  button.addEventListener("click", () => openDialog(byId(button.dataset.opens)));
}

if (snapshot.goal) {
  offerCorners((turn) => {
    guide?.takeBack();
    for (const view of [nearView, farView]) view?.turnTo(turn);
  });
}

update(snapshot);
repeat(render, TICK_MS);
if (isPlayer) near.recover();
if (mayTakeFocus()) byId("duel").focus({ preventScroll: true, focusVisible: false });
