// For the pages of a player's own account. The site gets whatever this browser has yet to send, and
// a form marked `data-forgets` signs out or deletes the account, whose games then leave the browser.
import { refreshLiveParts } from "../arcade/refresh.js";
import { Saving } from "./saving.js";
import { shelf } from "./shelf.js";

const saving = Object.assign(new Saving(1, () => {}), { hasPlayer: true });
const wasBehind = shelf.all.some(({ isUnsent }) => isUnsent);
const sent = saving.flush();
if (wasBehind) sent.then(() => refreshLiveParts());

for (const form of document.querySelectorAll("form")) {
  if (!form.dataset.forgets) continue;
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    await sent.then(() => saving.flush()); // Another tab may have played since.
    shelf.forget(form.dataset.forgets === "all");
    form.submit();
  });
}
