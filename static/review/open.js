// Sends a bundle to be verified. A long one passes the cap on requests only when gzipped.
import { csrfToken } from "../arcade/api.js";
import { byId } from "../arcade/dom.js";
import { gettext } from "../arcade/language.js";
import { host } from "../arcade/visit.js";
import { runJob } from "./jobs.js";
import { explain, say } from "./requests.js";

const field = byId("file");
const drop = byId("drop");

/** Gzip gains nothing on a file that is packed already, and the site unpacks only once. */
async function packed(file) {
  const [first, second] = new Uint8Array(await file.slice(0, 2).arrayBuffer());
  if (first === 0x1f && second === 0x8b) return file;
  if (first === 0x50 && second === 0x4b) return file.slice(0, 1024); // Enough to be told that it is a zip.
  return new Response(file.stream().pipeThrough(new CompressionStream("gzip"))).blob();
}

async function open(file) {
  if (!file || field.disabled) return;
  say(byId("problem"), "");
  if (file.size > Number(field.dataset.largest)) {
    return say(byId("problem"), gettext("%(file)s is larger than this site opens. Use tile-arcade verify or export on it.", { file: file.name }));
  }
  field.disabled = true;
  say(byId("progress"), gettext("Checking %(file)s…", { file: file.name }));
  try {
    const body = new FormData();
    body.set("file", await packed(file));
    const response = await runJob("/api/v1/imports", byId("progress"), { method: "POST", headers: { "X-CSRFToken": csrfToken() }, body });
    host.go((await response.json()).url);
  } catch (error) {
    say(byId("problem"), gettext("%(file)s was not opened. %(reason)s", { file: file.name, reason: explain(error) }));
  }
  say(byId("progress"), "");
  field.disabled = false;
  field.value = ""; // So that the same file, once mended, can be chosen again.
}

field.onchange = () => open(field.files[0]);
addEventListener("dragover", (event) => {
  event.preventDefault();
  drop.classList.add("over");
});
addEventListener("dragleave", () => drop.classList.remove("over"));
addEventListener("drop", (event) => {
  event.preventDefault();
  drop.classList.remove("over");
  open(event.dataTransfer.files[0]);
});
