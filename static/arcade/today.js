// Keeps the top of a player's home page up to date, and works its buttons.
import { post } from "./api.js";
import { countDown } from "./countdown.js";
import { LiveSocket } from "./live.js";
import { refreshLiveParts } from "./refresh.js";
import { listen, repeat } from "./visit.js";

const RESYNC_MS = 30_000; // For a lost notice, and for what sends none: a place, or a night.

let refreshing = Promise.resolve();

/** One after another, so that an older answer never lands last. */
function refresh() {
  if (!document.hidden) refreshing = refreshing.then(() => refreshLiveParts("own")).catch(() => {});
}

listen(document, "click", ({ target }) => {
  if (!(target instanceof HTMLButtonElement)) return;
  const send = (/** @type {string} */ path, body = {}) => {
    target.disabled = true;
    post(path, body).then(refresh, () => {
      target.disabled = false;
      refresh();
    });
  };
  if (target.dataset.posts) send(target.dataset.posts);
  if (target.id === "dismiss") {
    const lines = [...document.querySelectorAll("[data-duel]")];
    send("/api/v1/results/seen", { duels: lines.map((line) => line.getAttribute("data-duel")) });
  }
});

new LiveSocket("/ws/home", {
  onMessage: (/** @type {{type: string}} */ { type }) => type === "changed" && refresh(),
  onOpen: refresh,
  onClose: undefined,
});
repeat(refresh, RESYNC_MS);
listen(document, "visibilitychange", refresh);
countDown();
