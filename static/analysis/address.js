// Keeps the address a link to the position on show. Back goes to the position that was set up
// before, and never through the moves that were tried.
import { host, later, listen } from "../arcade/visit.js";
import { codeOf } from "./code.js";
import { Variation } from "./variation.js";

const RESTED_MS = 350; // Safari allows only so many changes of address.

/** @type {ReturnType<typeof later>} */
let timer;
/** @type {Variation | null} */
let unwritten = null;

/** @param {"pushState" | "replaceState"} how */
function write(how) {
  clearTimeout(timer);
  if (!unwritten) return;
  const address = new URL(location.href); // The Activity keeps its launch in the query.
  address.searchParams.set("board", codeOf(unwritten.cells));
  history[how]({ ...history.state, variation: unwritten.saved }, "", address);
  unwritten = null;
}

/** @param {Variation} variation */
export function noteMove(variation) {
  unwritten = variation;
  clearTimeout(timer);
  timer = later(() => write("replaceState"), RESTED_MS);
}

/**
 * @param {Variation} variation
 * @param {boolean} followsAnother
 */
export function noteSetUp(variation, followsAnother) {
  write("replaceState");
  unwritten = variation;
  // Inside Discord, the history is Discord's own.
  write(followsAnother && !host.pass ? "pushState" : "replaceState");
}

/** The moves that led to the address's position, if they were made in this tab. */
export function remembered() {
  const variation = history.state?.variation && new Variation(history.state.variation);
  const code = new URL(location.href).searchParams.get("board");
  return variation && codeOf(variation.cells) === code ? variation : null;
}

/** @param {(variation: Variation) => void} open */
export function listenForBack(open) {
  listen(window, "popstate", () => {
    clearTimeout(timer);
    unwritten = null;
    const variation = remembered();
    if (variation) open(variation);
  });
}
