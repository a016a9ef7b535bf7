// Shows the site's own pages in this one document, since the SDK does not survive a navigation.
import { Refusal } from "../arcade/api.js";
import { element } from "../arcade/dom.js";
import { gettext, language } from "../arcade/language.js";
import { endVisit, host } from "../arcade/visit.js";

const SHEETS = "link[rel=stylesheet]";
const COMMON = "script[src$='/arcade/common.js']";
const TIMEOUT_MS = 15_000;
/** @type {(root: ParentNode, selector: string, name: string) => string[]} */
const attributes = (root, selector, name) =>
  [...root.querySelectorAll(selector)].map((each) => each.getAttribute(name));

// What Discord gave the frame. An address without it may not be framed, should this be reloaded.
export const launch = [...new URLSearchParams(location.search)].filter(([name]) =>
  ["frame_id", "instance_id", "platform"].includes(name),
);
const ownSheets = attributes(document, SHEETS, "href");
const ownScripts = attributes(document, "script[src]", "src");
/** @type {Element[]} */
let borrowedSheets = [];
let mounts = 0;

/** @param {string} href */
function loadSheet(href) {
  const link = element("link", { rel: "stylesheet", href, media: "not all" });
  document.head.append(link);
  return new Promise((resolve, reject) => {
    link.onload = () => resolve(link);
    link.onerror = reject;
  });
}

/**
 * Gives a page that this document can take in, and its address after any redirect.
 * @param {URL | string} url
 * @param {Record<string, string>} [headers]
 */
export async function fetchPage(url, headers) {
  const response = await fetch(url, { headers, signal: AbortSignal.timeout(TIMEOUT_MS) });
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const [common] = attributes(page, COMMON, "src");
  if (!response.ok || !common) {
    const message =
      page.querySelector("main p")?.textContent ?? gettext("The site did not answer. Try again.");
    throw new Refusal(response.status, { error: "refused", message });
  }
  // Another release's scripts would have a `host` of their own, which navigates the frame.
  if (!ownScripts.includes(common)) {
    const message = gettext("The site has been updated. Close the Activity, and launch it again.");
    throw new Refusal(409, { error: "updated", message });
  }
  return { page, address: response.url };
}

/** @param {URL} url */
export async function mount(url) {
  const number = ++mounts;
  const headers = { Authorization: `Bearer ${host.pass}`, "X-Language": language };
  const { page, address } = await fetchPage(url, headers);
  const wanted = attributes(page, SHEETS, "href").filter((href) => !ownSheets.includes(href));
  const sheets = await Promise.all(wanted.map(loadSheet));
  const scripts = attributes(page, "script[type=module]", "src").filter(
    (src) => !ownScripts.includes(src),
  );
  const isLatest = number === mounts;
  for (const sheet of isLatest ? borrowedSheets : sheets) sheet.remove();
  if (!isLatest) return;

  endVisit();
  borrowedSheets = sheets;
  for (const sheet of sheets) sheet.media = "all";
  const shown = new URL(address + url.hash);
  for (const [name, value] of launch) shown.searchParams.set(name, value);
  history.replaceState(history.state, "", shown);
  const main = page.querySelector("main");
  main.append(...page.head.querySelectorAll("script[type='application/json']:not(#constants)"));
  document.querySelector("main").replaceWith(main);
  document.title = page.title;
  document.body.className = page.body.className;
  Object.assign(document.body.dataset, page.body.dataset);
  scrollTo(0, 0);
  // A module runs once for each address. What it imports is shared, and must hold no page's state.
  await Promise.all(scripts.map((src) => import(`${src}#${number}`))).catch((error) => {
    if (number === mounts) throw error;
  });
}
