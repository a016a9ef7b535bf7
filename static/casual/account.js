// For the pages of a player's own account. The site gets whatever this browser has yet to send, and
// a form marked `data-forgets` signs out or deletes the account, whose games then leave the browser.
import { refreshLiveParts } from "../arcade/refresh.js";
import { later } from "../arcade/visit.js";
import { Saving } from "./saving.js";
import { shelf } from "./shelf.js";

const saving = Object.assign(new Saving(1, () => {}), { hasPlayer: true });
const wasBehind = shelf.all.some(({ isUnsent }) => isUnsent);
const sent = saving.flush();
if (wasBehind) sent.then(() => refreshLiveParts());

for (const form of document.querySelectorAll("form")) {
  if (!form.dataset.forgets) continue;
  /** @param {SubmitEvent} event */
  const tidyFirst = async (event) => {
    event.preventDefault();
    form.inert = true;
    await sent.then(() => saving.flush()); // Another tab may have played since.
    shelf.forget(({ isUnsent }) => isUnsent && form.dataset.forgets === "saved");
    later(() => form.requestSubmit(), 0); // A form ignores this during its own event.
  };
  form.addEventListener("submit", tidyFirst, { once: true });
}
