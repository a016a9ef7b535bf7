// Keys, buttons and swipes. Each press or touch makes at most one move.
import { listen } from "../../arcade/visit.js";

// By position, not by letter, so that WASD stays a cluster on every keyboard layout.
const DIRECTION_KEYS = {
  ArrowUp: "up", ArrowRight: "right", ArrowDown: "down", ArrowLeft: "left",
  KeyW: "up", KeyD: "right", KeyS: "down", KeyA: "left",
};
const SWIPE_PIXELS = 22;

/** `readers` maps a key, as its letter or digit, to what it does. */
export function listenForKeys(move, readers = {}) {
  listen(document, "keydown", (event) => {
    const isShortcut = event.ctrlKey || event.metaKey || event.altKey;
    if (isShortcut || event.target.closest("dialog[open], input, select, textarea")) return;
    const direction = DIRECTION_KEYS[event.code] ?? DIRECTION_KEYS[event.key];
    const read = readers[event.code.replace("Digit", "")] ?? readers[event.key.toLowerCase()];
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
  listen(area, "pointerdown", (event) => {
    const isOnControl = event.target.closest("a, button, input, dialog");
    start = event.isPrimary && event.button === 0 && !isOnControl ? event : null;
  });
  listen(area, "pointermove", (event) => {
    if (event.pointerId !== start?.pointerId) return;
    const [across, down] = [event.clientX - start.clientX, event.clientY - start.clientY];
    if (Math.hypot(across, down) < SWIPE_PIXELS) return;
    start = null;
    if (Math.abs(across) > Math.abs(down)) move(across > 0 ? "right" : "left");
    else move(down > 0 ? "down" : "up");
  });
  for (const type of ["pointerup", "pointercancel"]) listen(window, type, () => (start = null));
}
