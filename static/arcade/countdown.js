// Keeps each <time data-countdown> as the `countdown` filter would write it now. What is marked
// `data-until` or `data-from` is shown only before or after that moment.
import { ngettext, pgettext } from "./language.js";
import { knowTime, msUntil } from "./time.js";
import { listen, repeat } from "./visit.js";

const TICK_MS = 10_000;
/** @type {[minutes: number, words: (count: number) => string][]} */
const UNITS = [
  [7 * 24 * 60, (count) => ngettext("%(count)s week", "%(count)s weeks", count)],
  [24 * 60, (count) => ngettext("%(count)s day", "%(count)s days", count)],
  [60, (count) => ngettext("%(count)s hour", "%(count)s hours", count)],
  [1, (count) => ngettext("%(count)s minute", "%(count)s minutes", count)],
];

/** @param {number} minutes */
function inWords(minutes) {
  let left = minutes;
  const parts = UNITS.map(([length, words]) => {
    const count = Math.floor(left / length);
    left %= length;
    return count ? words(count) : "";
  });
  const first = parts.findIndex(Boolean);
  const largest = parts.slice(first, first + 2).filter(Boolean);
  // Translators: Between the parts of a time, as in "2 hours, 5 minutes".
  const comma = pgettext("duration", ", ");
  return largest.map((part) => part.replaceAll(" ", "\u00a0")).join(comma);
}

/** @param {(minutes: number) => void} [onTick] Hears each countdown's whole minutes. */
export function countDown(onTick) {
  const tick = async () => {
    const faces = [...document.querySelectorAll("time")].filter(
      (time) => "countdown" in time.dataset,
    );
    /** @type {NodeListOf<HTMLElement>} */
    const timed = document.querySelectorAll("[data-until], [data-from]");
    if (!(faces.length + timed.length && (await knowTime()))) return;
    for (const part of timed) {
      const { from, until } = part.dataset;
      // A tick early, so that no promise is still shown when it has run out.
      const hasCome = msUntil(from ?? until) < TICK_MS;
      part.hidden = from ? !hasCome : hasCome;
    }
    for (const face of faces) {
      const minutes = Math.max(1, Math.floor(msUntil(face.dateTime) / 60_000));
      face.textContent = inWords(minutes);
      onTick?.(minutes);
    }
  };
  tick();
  repeat(tick, TICK_MS);
  listen(document, "visibilitychange", tick);
}
