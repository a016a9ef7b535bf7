// Keeps the display on, where the browser allows it: over https, and while the page shows.
import { onLeaving, repeat } from "./visit.js";

const CHECK_MS = 1000;

/** @param {() => boolean} isWanted */
export function keepAwake(isWanted) {
  /** @type {Promise<WakeLockSentinel | void> | undefined} */
  let asked;
  const release = () => {
    asked?.then((lock) => lock instanceof Object && lock.release());
    asked = undefined;
  };
  const check = () => {
    if (document.hidden || !isWanted()) return release();
    asked ??= navigator.wakeLock?.request("screen").catch(() => {});
  };
  check();
  repeat(check, CHECK_MS);
  onLeaving(release);
}
