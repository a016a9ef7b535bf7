// The Activity: signs in through Discord, and then plays host to the site's own pages.
import { explain, get, post, Refusal } from "../arcade/api.js";
import { openDialog } from "../arcade/dialog.js";
import { byId, pageData } from "../arcade/dom.js";
import { gettext, language } from "../arcade/language.js";
import { preferences } from "../arcade/storage.js";
import { host } from "../arcade/visit.js";
import { DiscordSDK } from "../vendor/discord.js";
import { launch, mount } from "./mounting.js";

const OPENS_HERE = [
  /^\/(play|deck|learn(\/[a-z]+)?)?$/,
  /^\/daily(\/[\d-]+)?$/,
  /^\/leaderboards(\/ratings)?$/,
  /^\/servers\/\d+$/,
  /^\/duels\/[\w-]+(\/(replay|night|board))?$/,
  /^\/(nights|n)\/[\w-]+$/,
];
const NIGHT_POLL_MS = 4000;

const { clientId, origin } = pageData("activity");
const discord = new DiscordSDK(clientId, { disableConsoleLogOverride: true });
const gather = byId("gather");

/** @param {() => Promise<unknown>} work */
async function offeringRetry(work) {
  try {
    await work();
  } catch (error) {
    const dialog = /** @type {HTMLDialogElement} */ (byId("trouble"));
    byId("trouble-text").textContent = explain(error);
    dialog.returnValue = "";
    // Until they are signed in there is nothing behind it.
    dialog.onclose = () => (dialog.returnValue === "again" || !host.pass) && offeringRetry(work);
    openDialog(dialog);
  }
}

/** @param {string} address */
async function go(address) {
  const url = new URL(address, location.href);
  const path = url.pathname + url.search + url.hash;
  const isOurs = [location.origin, origin].includes(url.origin);
  if (byId("site-menu").matches(":popover-open")) byId("site-menu").hidePopover();
  if (isOurs && url.pathname === "/nights") gather.click();
  else if (isOurs && OPENS_HERE.some((pattern) => pattern.test(url.pathname))) {
    if (host.pass) await offeringRetry(() => mount(new URL(path, location.origin)));
  } else openOutside(isOurs ? origin + path : url.href);
}

/** @param {string} url */
const openOutside = (url) => offeringRetry(() => discord.commands.openExternalLink({ url }));

/**
 * The frame first comes in the browser's language, which may not be Discord's or Settings'.
 * @type {(wanted: string, address: string) => void}
 */
function reloadIn(wanted, address) {
  const url = new URL(address, location.href);
  for (const [name, value] of launch) url.searchParams.set(name, value);
  url.searchParams.set("language", wanted);
  history.replaceState(null, "", url);
  location.reload();
}

/** @param {string} chosen */
async function speak(chosen) {
  preferences.set("language", chosen);
  reloadIn(chosen, location.href);
}

async function signIn() {
  await discord.ready();
  const terms = { client_id: clientId, response_type: "code", prompt: "none", scope: ["identify"] };
  const { code } = await discord.commands.authorize(terms).catch((error) => {
    const cause = `${Object(error).message ?? ""}`;
    const message = /denied|cancel/i.test(cause)
      ? gettext("Tile Arcade needs your Discord name, and nothing else, to sign you in.")
      : gettext(
          "Discord could not sign you in (%(cause)s). If this goes on, the site's host should run tile-arcade doctor.",
          { cause: cause || gettext("it gave no reason") },
        );
    throw new Refusal(403, { error: "not_authorized", message });
  });
  const claim = { code, instance_id: discord.instanceId };
  const admission = await post("/api/v1/activity/session", claim);
  const { token, access_token, opens } = admission;
  // After a reload, the address is the page that they were on.
  const first = location.pathname === "/" ? opens : location.href;
  const wanted = preferences.get("language") ?? admission.language ?? language;
  const isSettled = new URLSearchParams(location.search).has("language");
  if (wanted !== language && !isSettled) return reloadIn(wanted, first);
  await discord.commands.authenticate({ access_token });
  host.pass = token;
  await go(first);
  showNight(); // A tap before now would be left behind with the page that it was made on.
  setInterval(showNight, NIGHT_POLL_MS);
}

async function showNight() {
  gather.hidden = false;
  const { night, has_joined } = await get("/api/v1/activity/night").catch(() => ({}));
  const isInviting = Boolean(night) && !has_joined;
  gather.textContent = isInviting ? gettext("Join the night") : gettext("Game night");
  gather.classList.toggle("primary", isInviting);
}

gather.addEventListener("click", () =>
  offeringRetry(async () => go(`/nights/${(await post("/api/v1/activity/night")).night}`)),
);
// On the window, so that a page's own listeners have had their turn.
addEventListener("click", (event) => {
  const link = event.target instanceof Element && event.target.closest("a[href]");
  if (!link || event.defaultPrevented) return;
  event.preventDefault();
  go(link.getAttribute("href"));
});
addEventListener("submit", (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  if (event.defaultPrevented || form.method === "dialog") return;
  event.preventDefault();
  // Such a form needs a cookie, so its page is for the browser.
  if (form.method === "post") return openOutside(origin + location.pathname);
  go(`?${new URLSearchParams([...new FormData(form)].map(([name, value]) => [name, `${value}`]))}`);
});
Object.assign(host, { go, speak, reload: () => go(location.href) });
offeringRetry(signIn);
