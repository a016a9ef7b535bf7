// "Download my data", with its progress. Without this script the link still gives the zip.
import { byId } from "../arcade/dom.js";
import { download } from "./jobs.js";

const link = /** @type {HTMLAnchorElement} */ (byId("download-data"));
link.addEventListener("click", async (event) => {
  event.preventDefault();
  if (link.ariaBusy) return;
  link.ariaBusy = "true";
  await download(link.href, "tile-arcade-data.zip", byId("download-state"));
  link.ariaBusy = null;
});
