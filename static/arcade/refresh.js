// Brings the parts of a page that are marked `data-live` up to date, from the page's own address.
import { send } from "./api.js";
import { host, whileHere } from "./visit.js";

export async function refreshLiveParts(which = "only") {
  const response = await send(location.href, { headers: { "X-Live-Parts": which } }).catch(() => null);
  if (response?.status === 404) return host.reload();
  if (!response?.ok) return;
  const fresh = new DOMParser().parseFromString(await whileHere(response.text()), "text/html");
  // The day has turned, or another tab has signed in or out.
  if (fresh.body.dataset.drawnFor !== document.body.dataset.drawnFor) return host.reload();
  for (const part of document.querySelectorAll("[data-live]")) {
    const latest = fresh.getElementById(part.id);
    if (!latest || latest.isEqualNode(part)) continue;
    const focusedLink = part.contains(document.activeElement) && document.activeElement.href;
    part.replaceWith(latest);
    [...latest.querySelectorAll("a")].find((link) => link.href === focusedLink)?.focus();
  }
}
