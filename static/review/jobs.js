// Work that the site hands to a worker: its progress, and then its reply.
import { element } from "../arcade/dom.js";
import { gettext } from "../arcade/language.js";
import { pause } from "../arcade/visit.js";
import { explain, request, say } from "./requests.js";

const POLL_MS = 300;

/**
 * Sends a request, and shows its progress in `place` until the reply is ready.
 * @param {string} path
 * @param {HTMLElement} place
 * @param {RequestInit} [options]
 * @returns {Promise<Response>}
 */
export async function runJob(path, place, options = {}) {
  const words = element("span", {}, gettext("Sending…"));
  const bar = element("progress", { ariaLabel: gettext("Progress") });
  Object.assign(bar.style, { display: "block", width: "100%", accentColor: "var(--accent)" });
  place.replaceChildren(words, bar);
  place.hidden = false;

  let response = await request(path, {
    ...options,
    headers: { ...options.headers, Prefer: "respond-async" },
  });
  while (response.status === 202) {
    const { url, stage, share } = await response.json();
    if (words.textContent !== `${stage}…`) words.textContent = `${stage}…`;
    if (share) bar.value = share;
    else bar.removeAttribute("value");
    await pause(POLL_MS);
    response = await request(url);
  }
  return response;
}

/**
 * Saves a job's zip as `name`, or says in `place` why it could not.
 * @param {string} path
 * @param {string} name
 * @param {HTMLElement} place
 */
export async function download(path, name, place) {
  try {
    const href = URL.createObjectURL(await (await runJob(path, place)).blob());
    element("a", { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
    say(place, "");
  } catch (error) {
    say(place, explain(error));
  }
}
