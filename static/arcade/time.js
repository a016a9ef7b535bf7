// The site's time, for anything that counts down to one of its moments: a device's may be hours out.
import { locale } from "./language.js";
import { host } from "./visit.js";

const HEADER_ERROR_MS = 3000; // A Date header has whole seconds, and takes a while to come.

let deviceLeadMs = 0;
let isKnown = false;
/** @type {Promise<void> | null} */
let asking = null;

/** @param {string} moment */
export const msUntil = (moment) => Date.parse(moment) - (Date.now() - deviceLeadMs);

/** @param {string} moment */
export const localTime = (moment) =>
  new Date(moment).toLocaleString(locale, { dateStyle: "medium", timeStyle: "short" });

/** @param {string} now As the site has just said it. */
export function hearTime(now) {
  deviceLeadMs = Date.now() - Date.parse(now);
  isKnown = true;
}

/** @param {string} now As it was when the site made this page, which may have been slow to load. */
export function hearPageTime(now) {
  if (host.pass) return hearTime(now); // Inside Discord, the document is older than the page.
  const [load] = /** @type {PerformanceNavigationTiming[]} */ (
    performance.getEntriesByType("navigation")
  );
  hearTime(now);
  if (load) deviceLeadMs -= performance.now() - load.responseStart;
}

async function ask() {
  const reply = await fetch(import.meta.url, { method: "HEAD", cache: "no-store" });
  const now = reply.headers.get("Date");
  if (now && Math.abs(msUntil(now)) > HEADER_ERROR_MS) hearTime(now);
  isKnown = true;
}

/** Whether `msUntil` can be trusted. It asks the site, unless that has answered already. */
export async function knowTime() {
  asking ??= ask().catch(() => {
    asking = null;
  });
  await asking;
  return isKnown;
}

// Whoever sets their clock leaves the page to do so.
document.addEventListener("visibilitychange", () => {
  if (document.hidden || !isKnown) return;
  asking = null;
  knowTime();
});
