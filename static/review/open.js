// Sends a bundle to be verified. A long one passes the cap on requests only when gzipped.
import { csrfToken } from "../arcade/api.js";
import { byId } from "../arcade/dom.js";
import { explain, request, say } from "./requests.js";

const field = byId("file");
const drop = byId("drop");

async function open(file) {
  if (!file || field.disabled) return;
  say(byId("problem"), "");
  if (file.size > Number(field.dataset.largest)) {
    return say(byId("problem"), `${file.name} is larger than this site opens. Use tile-arcade verify or export on it.`);
  }
  field.disabled = true;
  say(byId("progress"), `Checking ${file.name}…`);
  try {
    const body = new FormData();
    body.set("file", await new Response(file.stream().pipeThrough(new CompressionStream("gzip"))).blob());
    const response = await request("/api/v1/imports", { method: "POST", headers: { "X-CSRFToken": csrfToken() }, body });
    location.assign((await response.json()).url);
  } catch (error) {
    say(byId("problem"), `${file.name} was not opened. ${explain(error)}`);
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
