// A form marked `data-forgets` signs out or deletes an account, whose games then leave this browser.
import { shelf } from "./shelf.js";

for (const form of document.querySelectorAll("form[data-forgets]")) {
  form.addEventListener("submit", () => shelf.forget(form.getAttribute("data-forgets") === "all"));
}
