// One lesson: a few positions to swipe through. A wrong move is shown, explained and taken back.
import { explain } from "../arcade/api.js";
import { byId, pageData } from "../arcade/dom.js";
import { gettext } from "../arcade/language.js";
import { pause } from "../arcade/visit.js";
import { BoardView } from "../duels/board.js";
import { Guide } from "../duels/guide.js";
import { cue, cueSlide } from "../duels/play/effects.js";
import { listenForButtons, listenForKeys, listenForSwipes } from "../duels/play/input.js";
import { turnFor } from "../duels/turn.js";
import { savePass } from "./passes.js";

const ADMIRING_MS = 700;
const ASK = gettext("Which way? Swipe, or use the arrows.");

/** @type {(import("../duels/guide.js").Advice & {cells: number[]})[]} */
const positions = pageData("positions");
const view = new BoardView(byId("lesson-board"), gettext("The position"), turnFor("summit"));
const guide = new Guide(view, (reason) => {
  say(reason ?? ASK, reason ? "bad" : "");
  byId("take-back").hidden = !reason;
  byId("hint").hidden = Boolean(reason);
});
let solved = 0;
let isOpen = false;

/** @type {(text: string, className?: string) => void} */
function say(text, className = "") {
  Object.assign(byId("lesson-note"), { textContent: text, className });
}

function pose() {
  view.show(positions[solved].cells);
  guide.advise(positions[solved]);
  say(solved ? gettext("And here?") : ASK);
  isOpen = true;
}

/** @param {string} shown */
async function move(shown) {
  const direction = view.turn.meant(shown);
  if (!isOpen || guide.absorbs() || guide.stops(direction)) return;
  const slid = view.slide(direction);
  if (!slid) return view.bump(direction);
  isOpen = false;
  guide.advise(null);
  cueSlide(slid.gain);
  say(gettext("Yes!"), "good");
  byId("steps").setAttribute("value", `${++solved}`);
  if (solved === positions.length) return pass();
  await pause(ADMIRING_MS);
  pose();
}

async function pass() {
  cue("summit");
  await savePass(byId("practice").dataset.lesson, (error, willRetry) => {
    if (!error) say(gettext("You have it. Lesson passed!"), "good");
    else if (willRetry) say(gettext("Passed! It will be saved when the site is back."), "good");
    else say(gettext("Passed, but not saved. %(reason)s", { reason: explain(error) }), "bad");
  });
  byId("lesson-buttons").hidden = true;
  byId("passed").hidden = false;
  /** @type {HTMLElement} */ (byId("passed").querySelector(".button")).focus();
}

listenForKeys(move);
listenForSwipes(document.querySelector("main"), move);
listenForButtons(byId("pad"), move);
byId("hint").onclick = () => isOpen && say(guide.hint());
byId("take-back").onclick = () => guide.takeBack();
pose();
byId("practice").focus({ preventScroll: true, .../** @type {object} */ ({ focusVisible: false }) });
