// Keeps each <time data-countdown> as Django's `timeuntil` would write it now.
import { knowTime, msUntil } from "./time.js";
import { listen, repeat } from "./visit.js";

const TICK_MS = 10_000;
const MINUTES_IN = { week: 7 * 24 * 60, day: 24 * 60, hour: 60, minute: 1 };

/** @param {number} minutes */
function inWords(minutes) {
  let left = minutes;
  const parts = Object.entries(MINUTES_IN).map(([unit, length]) => {
    const count = Math.floor(left / length);
    left %= length;
    return count ? `${count}\u00a0${unit}${count === 1 ? "" : "s"}` : "";
  });
  const first = parts.findIndex(Boolean);
  const largest = parts.slice(first, first + 2).filter(Boolean);
  return largest.join(", ") || "0\u00a0minutes";
}

/** @param {(minutes: number) => void} [onTick] Hears each countdown's whole minutes. */
export function countDown(onTick) {
  const tick = async () => {
    const faces = [...document.querySelectorAll("time")].filter(
      (time) => "countdown" in time.dataset,
    );
    if (!(faces.length && (await knowTime()))) return;
    for (const face of faces) {
      const minutes = Math.max(0, Math.floor(msUntil(face.dateTime) / 60_000));
      face.textContent = inWords(minutes);
      onTick?.(minutes);
    }
  };
  tick();
  repeat(tick, TICK_MS);
  listen(document, "visibilitychange", tick);
}
