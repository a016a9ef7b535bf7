// Keeps the boards on a page up to date as results are published.
import { LiveSocket } from "../arcade/live.js";
import { refreshLiveParts } from "../arcade/refresh.js";
import { later, listen, repeat } from "../arcade/visit.js";

const SPREAD_MS = 1500; // So that a crowd does not all ask at the same moment.
const RESYNC_MS = 30_000; // For a lost message, a blocked socket, and the agents' boards.

let pending = null;

function refreshSoon() {
  pending ??= later(() => {
    pending = null;
    if (!document.hidden) refreshLiveParts();
  }, SPREAD_MS * (0.3 + Math.random()));
}

new LiveSocket("/ws/leaderboards", { onMessage: ({ type }) => type === "changed" && refreshSoon() });
repeat(refreshSoon, RESYNC_MS);
listen(document, "visibilitychange", refreshSoon);
