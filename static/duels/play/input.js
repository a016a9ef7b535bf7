// Keys, buttons and swipes. Each press or touch makes at most one move.
import { boundTo } from "../../arcade/keys.js";
import { listen } from "../../arcade/visit.js";

export const DIRECTION_KEYS = {
  ArrowUp: "up", ArrowRight: "right", ArrowDown: "down", ArrowLeft: "left",
  KeyW: "up", KeyD: "right", KeyS: "down", KeyA: "left",
};
const SWIPE_PIXELS = 22;
const DRIFT_PIXELS = 6; // A finger that taps, or begins a pinch, may move this far.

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

/**
 * Whether the styles let a finger that lands here scroll something.
 * @param {Element} element
 * @returns {boolean}
 */
function mayScroll(element) {
  const { touchAction, overflowY } = getComputedStyle(element);
  if (touchAction === "pinch-zoom") return false;
  if (overflowY === "auto" && element.scrollHeight > element.clientHeight) return true;
  return !element.parentElement || mayScroll(element.parentElement);
}

export function listenForSwipes(area, move) {
  let start = null;
  let isSwiping = false;
  listen(area, "pointerdown", (event) => {
    isSwiping = false;
    const isOnControl = area.contains(event.target.closest("a, button, input, dialog"));
    const isForScrolling = event.pointerType === "touch" && mayScroll(event.target);
    start = event.isPrimary && event.button === 0 && !isOnControl && !isForScrolling ? event : null;
  });
  listen(area, "pointermove", (event) => {
    if (event.pointerId !== start?.pointerId) return;
    const [across, down] = [event.clientX - start.clientX, event.clientY - start.clientY];
    const distance = Math.hypot(across, down);
    isSwiping ||= distance > DRIFT_PIXELS;
    if (distance < SWIPE_PIXELS) return;
    start = null;
    if (Math.abs(across) > Math.abs(down)) move(across > 0 ? "right" : "left");
    else move(down > 0 ? "down" : "up");
  });
  // Chromium takes a swipe for a fling (a scroll that goes on after the finger lifts) unless all of
  // its touchmoves are cancelled. The next tap then only stops the fling, and presses nothing.
  const preventFling = (event) => isSwiping && event.cancelable && event.preventDefault();
  listen(area, "touchmove", preventFling);
  // A touch stays with the element that it began on, even a tile that has merged and left the page.
  listen(area, "touchstart", ({ target }) => target.addEventListener("touchmove", preventFling));
  // A mouse that starts on selected text would drag that text, and make no move.
  listen(area, "dragstart", (event) => start && event.preventDefault());
  for (const type of ["pointerup", "pointercancel"]) listen(window, type, () => (start = null));
}
