// Passed lessons wait in this browser until the site has them, whichever page is open by then.
import { post, Refusal } from "../arcade/api.js";
import { preferences } from "../arcade/storage.js";
import { host, later } from "../arcade/visit.js";

const KEY = "unsaved-lessons";
const RETRY_MS = 3000;

/** @type {() => string[]} */
const unsaved = () => preferences.get(KEY)?.split(" ") ?? [];

/** @param {string[]} names */
const keep = (names) => preferences.set(KEY, [...new Set(names)].join(" ") || null);

/** @param {unknown} error */
const willPass = (error) =>
  !(error instanceof Refusal) || [429, 500, 503].includes(Reflect.get(error, "status"));

/** @typedef {(error: unknown, willRetry: boolean) => void} Listener Its error is null for a save. */

/**
 * @param {string} name
 * @param {Listener} onTry
 */
export function savePass(name, onTry) {
  keep([...unsaved(), name]);
  return saveAll(onTry);
}

/** @param {Listener} onTry */
async function saveAll(onTry) {
  let trouble = null;
  for (const name of unsaved()) {
    try {
      await post(`/api/v1/learn/lessons/${name}`);
    } catch (error) {
      if (willPass(error)) {
        later(() => saveAll(onTry), RETRY_MS);
        return onTry(error, true);
      }
      trouble = error;
    }
    keep(unsaved().filter((other) => other !== name));
  }
  onTry(trouble, false);
}

// Inside Discord nobody is signed in yet. There, the next lesson takes these along.
if (unsaved().length && !document.getElementById("signing-in")) {
  saveAll((error) => !error && location.pathname === "/learn" && host.reload());
}
