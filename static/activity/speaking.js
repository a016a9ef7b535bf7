// Changes this one document's language where it stands, since it can never be loaded again.
import { byId, element } from "../arcade/dom.js";
import { language, readLanguage } from "../arcade/language.js";
import { fetchPage, launch } from "./mounting.js";

const CATALOGUE = "script[src^='/catalogue.js']";
const AROUND_THE_PAGE = ["header", "#trouble", "#settings"];

/** @param {string | undefined} src English has none. */
async function loadCatalogue(src) {
  Reflect.deleteProperty(globalThis, "django"); // Or Django would add to the last language's.
  document.querySelector(CATALOGUE)?.remove();
  if (!src) return;
  await new Promise((onload, onerror) => {
    document.head.append(element("script", { src, onload, onerror }));
  });
}

/**
 * Takes the words alone, so that controls keep their listeners, their state and the focus.
 * @type {(shown: Node | undefined, fresh: Node) => void}
 */
function reword(shown, fresh) {
  if (shown?.nodeName !== fresh.nodeName) return;
  shown.nodeValue = fresh.nodeValue;
  if (shown instanceof Element && fresh instanceof Element) shown.ariaLabel = fresh.ariaLabel;
  for (const [place, child] of fresh.childNodes.entries()) reword(shown.childNodes[place], child);
}

/** @param {string} wanted */
async function change(wanted) {
  if (wanted === language) return;
  const query = new URLSearchParams([...launch, ["language", wanted]]);
  const { page: shell } = await fetchPage(`/?${query}`);
  await loadCatalogue(shell.querySelector(CATALOGUE)?.getAttribute("src"));
  document.documentElement.lang = shell.documentElement.lang;
  readLanguage();
  for (const part of AROUND_THE_PAGE) {
    reword(document.querySelector(part), shell.querySelector(part));
  }
  byId("settings").querySelector("select").value = language;
}

let lastChange = Promise.resolve();

/**
 * Of all but the mounted page. Changes take turns, since arrow keys make one for each press.
 * @param {string} wanted
 */
export function changeLanguage(wanted) {
  lastChange = lastChange.catch(() => {}).then(() => change(wanted));
  return lastChange;
}
