// The Activity: signs in through Discord, and then plays host to the site's own pages.
// Discord gives a frame one handshake, so nothing may reload or navigate this document.
import { explain, get, post, Refusal } from "../arcade/api.js";
import { openDialog } from "../arcade/dialog.js";
import { byId, pageData } from "../arcade/dom.js";
import { gettext, language } from "../arcade/language.js";
import { preferences } from "../arcade/storage.js";
import { host } from "../arcade/visit.js";
import { DiscordSDK } from "../vendor/discord.js";
import { mount } from "./mounting.js";
import { changeLanguage } from "./speaking.js";

const OPENS_HERE = [
  /^\/(play|deck|analysis|solo(\/games\/\d+|\/review)?|learn(\/[a-z]+)?)?$/,
  /^\/daily(\/[\d-]+)?$/,
  /^\/leaderboards(\/ratings)?$/,
  /^\/servers\/\d+$/,
  /^\/duels\/[\w-]+(\/(replay|night|board))?$/,
  /^\/(nights|n)\/[\w-]+$/,
];
const NIGHT_POLL_MS = 4000;
const DISCORD_ANSWERS_WITHIN_MS = 10_000;

const { clientId, origin } = pageData("activity");
const gather = byId("gather");
/** @type {InstanceType<typeof DiscordSDK> | undefined} A frame that was reloaded goes without. */
let discord;
let firstPage = location.href; // After a reload, the one that they were on.

/**
 * For such a frame. Where third-party cookies are blocked, it has no storage but its history.
 * @param {{token?: string, discordLanguage?: string | null, chosenLanguage?: string}} facts
 */
const remember = (facts) => history.replaceState({ ...history.state, ...facts }, "");

/** @param {() => Promise<unknown>} work */
async function offeringRetry(work) {
  try {
    await work();
  } catch (error) {
    const dialog = /** @type {HTMLDialogElement} */ (byId("trouble"));
    byId("trouble-text").textContent = explain(error);
    dialog.returnValue = "";
    dialog.onclose = () => {
      if (dialog.returnValue === "again" || !host.pass) offeringRetry(work);
      else if (byId("signing-in")) go("/"); // There is no page behind it yet.
    };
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
const openOutside = (url) =>
  offeringRetry(async () => {
    if (discord) return discord.commands.openExternalLink({ url });
    const message = gettext(
      "Open %(address)s in a browser, or close the Activity and launch it again.",
      { address: url },
    );
    throw new Refusal(409, { error: "not_connected", message });
  });

/** @param {string} chosen */
async function speak(chosen) {
  preferences.set("language", chosen);
  remember({ chosenLanguage: chosen });
  await changeLanguage(chosen);
  if (!host.pass) return;
  await host.reload();
  showNight();
}

/**
 * The SDK waits for ever on a connection that Discord has closed.
 * @param {Promise<unknown>} answer
 */
function inTime(answer) {
  const message = gettext("Discord is not answering. Close the Activity, and launch it again.");
  const silence = new Promise((_resolve, reject) => {
    setTimeout(reject, DISCORD_ANSWERS_WITHIN_MS, new Refusal(504, { error: "silent", message }));
  });
  return Promise.race([answer, silence]);
}

async function signIn() {
  discord ??= new DiscordSDK(clientId, { disableConsoleLogOverride: true });
  await inTime(discord.ready());
  const terms = { client_id: clientId, response_type: "code", prompt: "none", scope: ["identify"] };
  const { code } = await discord.commands.authorize(terms).catch((/** @type {unknown} */ error) => {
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
  await inTime(discord.commands.authenticate({ access_token: admission.access_token }));
  remember({ token: admission.token, discordLanguage: admission.language });
  firstPage = admission.opens;
}

async function start() {
  if (!history.state?.token) await signIn();
  const { token, chosenLanguage, discordLanguage } = history.state;
  // The frame comes in the browser's language, which may not be Settings' or Discord's.
  await changeLanguage(
    chosenLanguage ?? preferences.get("language") ?? discordLanguage ?? language,
  );
  host.pass = token;
  await go(firstPage);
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
document.documentElement.classList.add("hosting");
offeringRetry(start);
