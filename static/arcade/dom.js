// Small helpers for pages. Text always goes in as text, never as markup.
import { gettext } from "./language.js";

export const byId = (id) => document.getElementById(id);

/** What a template handed over with `json_script`. */
export const pageData = (id) => JSON.parse(byId(id).textContent);

export { formatNumber } from "./language.js";

/** Leaves unchanged text alone, since a live region would read it out again. */
export function write(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** Copies a field's text. Plain http has no clipboard API, so there it is selected to copy. */
export async function copyField(field, button) {
  field.select();
  const label = (button.dataset.label ??= button.textContent);
  try {
    await navigator.clipboard.writeText(field.value);
    button.textContent = gettext("Copied");
  } catch {
    button.textContent = document.execCommand("copy") ? gettext("Copied") : gettext("Selected");
  }
  setTimeout(() => (button.textContent = label), 2000);
}
