// The menu's "More" closes as any menu does: at a click outside its title, or at Escape.
import { byId } from "./dom.js";

const more = /** @type {HTMLDetailsElement} */ (byId("more"));

document.addEventListener("click", ({ target }) => {
  if (!more.firstElementChild.contains(/** @type {Node} */ (target))) more.open = false;
});
document.addEventListener("keydown", ({ key }) => {
  if (key === "Escape") more.open = false;
});
