// The analysis board. Its one board belongs to the editor or to the study, and this hands it over.
import { explain } from "../arcade/api.js";
import { openDialog } from "../arcade/dialog.js";
import { byId, copyField, write } from "../arcade/dom.js";
import { gettext } from "../arcade/language.js";
import { listen, mayTakeFocus } from "../arcade/visit.js";
import { drawStart } from "../casual/record.js";
import { BoardView } from "../duels/board.js";
import { listenForKeys, listenForSwipes } from "../duels/play/input.js";
import { readingKeys, say } from "../duels/play/speech.js";
import { listenForBack, noteSetUp, remembered } from "./address.js";
import { CellButtons } from "./cells.js";
import { addressOf, cellsIn, codeIn, codeOf, faultInTiles } from "./code.js";
import { Editor } from "./editor.js";
import { analyse, askAbout } from "./engine.js";
import { Study } from "./study.js";
import { Variation } from "./variation.js";

const EMPTY = Array(16).fill(0);
const A_REPLAY = /^\s*(\d+x\d+-|replay_)/;
const LONGEST_ASKED = 100; // Of pasted text. The rest could only be too long for an address.

/** @param {string} id */
const field = (id) => /** @type {HTMLInputElement} */ (byId(id));

const root = byId("analysis");
const view = new BoardView(byId("board"));
const buttons = new CellButtons(byId("cells"), chooseCell);
const study = new Study(view, buttons);
const editor = new Editor(drawEditor);
let hasSwiped = false;

const isSettingUp = () => root.dataset.mode === "set-up";

/** @param {"study" | "set-up"} mode */
function turnTo(mode) {
  root.dataset.mode = mode;
  if (mayTakeFocus()) root.focus({ preventScroll: true, focusVisible: false });
}

/** @param {Variation} variation */
function open(variation) {
  turnTo("study");
  say("");
  study.open(variation);
}

/** @param {number[]} start */
function begin(start) {
  const variation = new Variation({ start });
  noteSetUp(variation, Boolean(study.variation));
  open(variation);
}

function setUp() {
  study.close();
  turnTo("set-up");
  field("code").value = "";
  editor.begin(study.variation?.cells ?? EMPTY);
}

function finishSetUp() {
  if (field("code").value.trim()) read(field("code").value);
  else if (`${editor.cells}` === `${study.variation?.cells}`) open(study.variation);
  else if (editor.cells.some(Boolean)) begin([...editor.cells]);
}

function drawEditor() {
  const isEmpty = !editor.cells.some(Boolean);
  view.show(editor.cells);
  buttons.show(editor.cells, editor.ringed, () => true);
  byId("cancel").hidden = !study.variation;
  byId("clear").hidden = isEmpty;
  byId("fresh").hidden = !isEmpty;
  field("code").value = "";
  showProblem("");
}

/** @param {string} text */
function showProblem(text) {
  write("problem", text);
  byId("prompt").hidden = Boolean(text);
  field("done").disabled = !editor.cells.some(Boolean) && !field("code").value.trim();
}

/** The site says what is wrong with a code. @param {string} text */
async function read(text) {
  const cells = cellsIn(text);
  if (cells) return begin(cells);
  if (!isSettingUp()) setUp();
  field("code").value = text;
  const problem = A_REPLAY.test(text)
    ? gettext("This is a whole game. Choose “Open a replay” for it.")
    : faultInTiles(text) ||
      (await askAbout(codeIn(text).slice(0, LONGEST_ASKED)).then(() => "", explain));
  showProblem(problem);
}

/** @param {number} cell */
function chooseCell(cell) {
  if (isSettingUp()) editor.ring(cell);
  else if (!hasSwiped) study.land(cell);
}

function share() {
  study.stopAutoplay();
  field("share-link").value = root.dataset.origin + addressOf(study.variation.cells);
  field("share-code").value = codeOf(study.variation.cells);
  openDialog(byId("share-dialog"));
}

/** @param {KeyboardEvent} event */
function onEditorKey(event) {
  const target = /** @type {Element} */ (event.target);
  const isPressing =
    [" ", "Enter"].includes(event.key) && target.closest("a, button, [role=button]");
  const isShortcut = event.altKey || event.ctrlKey || event.metaKey;
  if (!isSettingUp() || isPressing || isShortcut || target.closest("dialog, input")) return;
  if (event.key === "Enter") finishSetUp();
  else if (event.key === "Escape" && study.variation) open(study.variation);
  else if (!editor.press(event.key)) return;
  event.preventDefault();
}

const clicks = {
  edit: setUp,
  share,
  cancel: () => open(study.variation),
  clear: () => editor.begin(EMPTY),
  fresh: () => begin(drawStart({ rows: 4, columns: 4 })),
  done: finishSetUp,
  back: () => study.step(-1),
  forward: () => study.step(1),
  "play-move": () => study.playMove(),
  autoplay: () => study.toggleAutoplay(),
  "copy-link": () => copyField(byId("share-link"), byId("copy-link")),
  "copy-code": () => copyField(byId("share-code"), byId("copy-code")),
};
for (const [id, handler] of Object.entries(clicks)) byId(id).addEventListener("click", handler);

const keys = {
  ...readingKeys(
    () => view,
    () => study.advice.text,
  ),
  ...{ KeyU: clicks.back, KeyR: clicks.forward, KeyE: clicks["play-move"], KeyP: clicks.autoplay },
};
listenForKeys(
  (/** @type {string} */ direction) => study.move(direction),
  keys,
  () => !isSettingUp(),
);
listenForKeys((/** @type {string} */ direction) => editor.step(direction), {}, isSettingUp);
listen(document, "keydown", (event) => onEditorKey(/** @type {KeyboardEvent} */ (event)));

// A mouse's short drag ends in a click too.
for (const type of ["pointerdown", "keydown"]) {
  root.addEventListener(type, () => (hasSwiped = false), { capture: true });
}
listenForSwipes(byId("space"), (/** @type {string} */ direction) => {
  hasSwiped = true;
  if (!isSettingUp()) study.move(direction);
});

listen(document, "paste", (event) => {
  const text = /** @type {ClipboardEvent} */ (event).clipboardData.getData("text");
  if (!text.trim() || document.querySelector("dialog[open]")) return;
  event.preventDefault();
  read(text);
});
// A phone's keyboard may paste by typing it all at once.
byId("code").addEventListener("input", (event) => {
  const isWhole = /** @type {InputEvent} */ (event).data?.length > 1;
  if (isWhole && cellsIn(field("code").value)) read(field("code").value);
  else showProblem("");
});
byId("paste").addEventListener("submit", (event) => {
  event.preventDefault();
  finishSetUp();
});
listen(document, "visibilitychange", () => study.stopAutoplay());
listenForBack(open);

if (root.dataset.code) {
  const variation = remembered() ?? new Variation({ start: cellsIn(root.dataset.code) });
  noteSetUp(variation, false);
  open(variation);
} else {
  const [text, problem] = [field("code").value, byId("problem").textContent];
  setUp();
  field("code").value = text;
  showProblem(problem);
  analyse(EMPTY.with(0, 2)).catch(() => {}); // The engine starts while the tiles are tapped in.
}
