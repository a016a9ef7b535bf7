// Keys, buttons and swipes. Each press or touch makes at most one move.
import { boundTo } from "../../arcade/keys.js";
import { listen } from "../../arcade/visit.js";

export const DIRECTION_KEYS = {
  ArrowUp: "up", ArrowRight: "right", ArrowDown: "down", ArrowLeft: "left",
  KeyW: "up", KeyD: "right", KeyS: "down", KeyA: "left",
};
const SWIPE_PIXELS = 22;

/** `readers` maps a key, as `boundTo` names it, to what it does. */
export function listenForKeys(move, readers = {}, isListening = () => true) {
  listen(document, "keydown", (event) => {
    if (!isListening() || event.target.closest("dialog[open], input, select, textarea")) return;
    const [direction, read] = [boundTo(event, DIRECTION_KEYS), boundTo(event, readers)];
    if (!direction && !read) return;
    event.preventDefault();
    if (event.repeat) return;
    if (direction) move(direction);
    else read();
  });
}

export function listenForButtons(pad, move) {
  for (const button of pad.querySelectorAll("[data-direction]")) {
    button.addEventListener("click", () => move(button.dataset.direction));
  }
}

export function listenForSwipes(area, move) {
  let start = null;
  let hasSwiped = false;
  listen(area, "pointerdown", (event) => {
    hasSwiped = false;
    const isOnControl = area.contains(event.target.closest("a, button, input, dialog"));
    start = event.isPrimary && event.button === 0 && !isOnControl ? event : null;
  });
  listen(area, "pointermove", (event) => {
    if (event.pointerId !== start?.pointerId) return;
    const [across, down] = [event.clientX - start.clientX, event.clientY - start.clientY];
    if (Math.hypot(across, down) < SWIPE_PIXELS) return;
    [start, hasSwiped] = [null, true];
    if (Math.abs(across) > Math.abs(down)) move(across > 0 ? "right" : "left");
    else move(down > 0 ? "down" : "up");
  });
  // Or Chromium flings the page unseen, and spends the next tap on stopping that.
  listen(area, "touchmove", (event) => hasSwiped && event.cancelable && event.preventDefault());
  for (const type of ["pointerup", "pointercancel"]) listen(window, type, () => (start = null));
}
