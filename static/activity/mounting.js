// Shows the site's own pages in this one document, since the SDK does not survive a navigation.
import { Refusal } from "../arcade/api.js";
import { element } from "../arcade/dom.js";
import { gettext, language } from "../arcade/language.js";
import { endVisit, host } from "../arcade/visit.js";

const SHEETS = "link[rel=stylesheet]";
const TIMEOUT_MS = 15_000;
/** @type {(root: ParentNode, selector: string, name: string) => string[]} */
const attributes = (root, selector, name) =>
  [...root.querySelectorAll(selector)].map((each) => each.getAttribute(name));

// What Discord gave the frame. The SDK needs it again after a reload.
export const launch = [...new URLSearchParams(location.search)].filter(([name]) =>
  ["frame_id", "instance_id", "platform", "language"].includes(name),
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

/** @param {URL} url */
export async function mount(url) {
  const number = ++mounts;
  const response = await fetch(url, {
    headers: { Authorization: `Bearer ${host.pass}`, "X-Language": language },
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  if (!response.ok) {
    const message =
      page.querySelector("main p")?.textContent ?? gettext("The site did not answer. Try again.");
    throw new Refusal(response.status, { error: "refused", message });
  }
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
  const shown = new URL(response.url + url.hash);
  for (const [name, value] of launch) shown.searchParams.set(name, value);
  history.replaceState(null, "", shown);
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
