// Sends a 2048verse replay or a bundle to be checked. A long bundle passes the cap on requests only when gzipped.
import { byId } from "../arcade/dom.js";
import { gettext } from "../arcade/language.js";
import { host } from "../arcade/visit.js";
import { runJob } from "./jobs.js";
import { explain, request, say } from "./requests.js";

const field = byId("file");
const drop = byId("drop");
const button = byId("open-text");

/** Gzip gains nothing on a file that is packed already, and the site unpacks only once. */
async function packed(file) {
  const [first, second] = new Uint8Array(await file.slice(0, 2).arrayBuffer());
  if (first === 0x1f && second === 0x8b) return file;
  if (first === 0x50 && second === 0x4b) return file.slice(0, 1024); // Enough to be told that it is a zip.
  return new Response(file.stream().pipeThrough(new CompressionStream("gzip"))).blob();
}

/**
 * A bundle is JSON, in any encoding, or is packed. No 2048verse replay begins as those do.
 * @param {Blob} file
 */
async function isBundle(file) {
  const opening = new TextDecoder("latin1").decode(await file.slice(0, 1024).arrayBuffer());
  return /^(\x1f|PK|[\s\0ï»¿þÿ]*[{[])/.test(opening);
}

/**
 * @param {Blob} file
 * @returns {Promise<Response>}
 */
async function upload(file) {
  const body = new FormData();
  if (await isBundle(file)) {
    body.set("file", await packed(file));
    return runJob("/api/v1/imports", byId("progress"), { method: "POST", body });
  }
  // Of a file that is too large, just enough to be told so.
  body.set("file", file.slice(0, Number(field.dataset.largestReplay) + 1));
  return request("/api/v1/records", { method: "POST", body });
}

/** @param {Blob | File | undefined} file Pasted text has no name. */
async function open(file) {
  if (!file || field.disabled) return;
  say(byId("problem"), "");
  field.disabled = button.disabled = true;
  say(byId("progress"), file.name ? gettext("Checking %(file)s…", { file: file.name }) : gettext("Sending…"));
  try {
    if (file.name && file.size > Number(field.dataset.largest) && (await isBundle(file))) {
      say(byId("problem"), gettext("%(file)s is larger than this site opens. Use tile-arcade verify or export on it.", { file: file.name }));
    } else {
      host.go((await (await upload(file)).json()).url);
    }
  } catch (error) {
    const reason = explain(error);
    say(byId("problem"), file.name ? gettext("%(file)s was not opened. %(reason)s", { file: file.name, reason }) : reason);
  }
  say(byId("progress"), "");
  byId("problem").scrollIntoView({ block: "nearest" });
  field.disabled = button.disabled = false;
  field.value = ""; // So that the same file, once mended, can be chosen again.
}

field.onchange = () => open(field.files[0]);
byId("paste").onsubmit = (event) => {
  event.preventDefault();
  open(new Blob(["\ufeff", byId("text").value])); // The mark leaves no doubt that it is UTF-8.
};
addEventListener("dragover", (event) => {
  if (!event.dataTransfer.types.includes("Files")) return; // Text may be dragged into the box.
  event.preventDefault();
  drop.classList.add("over");
});
addEventListener("dragleave", () => drop.classList.remove("over"));
addEventListener("drop", (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  drop.classList.remove("over");
  open(event.dataTransfer.files[0]);
});
