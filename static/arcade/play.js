// The page for choosing a duel. This browser remembers each choice.
import { countDown } from "./countdown.js";
import { preferences } from "./storage.js";
import { listen } from "./visit.js";

/** @type {NodeListOf<HTMLInputElement & HTMLSelectElement>} */
const controls = document.querySelectorAll("main :is(input:not([type=hidden]), select)");

/** @param {HTMLInputElement} control */
const keyOf = (control) =>
  ["play", control.form?.id, control.closest("fieldset")?.dataset.format, control.name].join(":");

/** @param {HTMLInputElement & HTMLSelectElement} control */
function recall(control) {
  const kept = preferences.get(keyOf(control));
  if (kept === null) return;
  if (control.options)
    for (const option of control.options) option.selected ||= option.value === kept;
  else control.checked = control.value === kept;
}

/** @param {HTMLInputElement} control */
const remember = (control) =>
  preferences.set(
    keyOf(control),
    control.type === "checkbox" && !control.checked ? null : control.value,
  );

/** @type {(within: ParentNode, name: string) => string | undefined} */
const chosen = (within, name) =>
  within.querySelector(`[name=${name}]:checked`)?.getAttribute("value");

function showChosen() {
  for (const form of document.querySelectorAll("form[data-starts]")) {
    form.toggleAttribute("hidden", form.id !== `start-${chosen(document, "opponent")}`);
    const goal = chosen(form, "goal");
    for (const terms of form.querySelectorAll("fieldset")) {
      terms.hidden = terms.disabled = terms.dataset.format !== (goal ? "summit" : "classic");
    }
    for (const primer of form.querySelectorAll("fieldset .primer")) {
      primer.toggleAttribute("hidden", primer.getAttribute("data-goal") !== goal);
    }
  }
}

/** A link may name the opponent. It does so once, so that Back shows what was chosen since. */
function followLink() {
  const named = [...controls].find(
    ({ name, value }) => name === "opponent" && `#${value}` === location.hash,
  );
  named?.click();
  history.replaceState(history.state, "", location.pathname + location.search);
}

for (const control of controls) {
  recall(control);
  control.addEventListener("change", () => {
    remember(control);
    showChosen();
  });
}
showChosen();
followLink();
countDown();
listen(window, "hashchange", followLink);
