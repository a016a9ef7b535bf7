// On any other page, tells a player that a heat of their night is about to start.
import { byId, write } from "../arcade/dom.js";
import { gettext } from "../arcade/language.js";
import { LiveSocket } from "../arcade/live.js";
import { knowTime, msUntil } from "../arcade/time.js";
import { repeat } from "../arcade/visit.js";

/** @import { Scene } from "./words.js" */

const LISTENS_WITHIN_MS = 3_600_000;
const CALLS_WITHIN_MS = 60_000;
const TICK_MS = 1000;

const banner = byId("call");
/** @type {Scene | undefined} */
let night;
/** @type {LiveSocket | undefined} */
let socket;

/** @param {Scene} night */
function words({ phase, heat, own, players, doors_open, starts_at }) {
  if (!own) return "";
  if (phase === "lobby")
    return msUntil(starts_at) < CALLS_WITHIN_MS ? gettext("Your game night is starting") : "";
  const hasEntered = players.some(({ id, moves }) => id === own && moves !== null);
  if (!doors_open || hasEntered) return "";
  return phase === "countdown"
    ? gettext("Race %(heat)s is about to start", { heat })
    : gettext("Race %(heat)s is on", { heat });
}

/** @param {Scene & {type: string}} said */
function hear(said) {
  if (said.type !== "scene") return;
  night = said;
  if (night.phase === "over") socket.close();
}

function tick() {
  if (!socket && msUntil(banner.dataset.startsAt) < LISTENS_WITHIN_MS) {
    const handlers = { onMessage: hear, onOpen: knowTime, onClose() {} };
    socket = new LiveSocket(`/ws/nights/${banner.dataset.night}?away`, handlers);
  }
  const text = night ? words(night) : "";
  write("call-text", text);
  banner.hidden = !text;
}

tick();
repeat(tick, TICK_MS);
