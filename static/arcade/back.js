// After Back, a page shows what the site and this browser's preferences say now.
import { host } from "./visit.js";

// A browser would put old choices back into the controls, and tell no script. Typed text may stay.
const CHOICES = "select, [type=radio], [type=checkbox], [type=range]";
for (const control of document.querySelectorAll(CHOICES)) {
  control.setAttribute("autocomplete", "off");
}

// Or it brings the whole page back just as it was left.
addEventListener("pageshow", ({ persisted }) => persisted && host.reload());
