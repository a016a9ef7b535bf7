// The build on show: its credits over the island, and the dialog that shares it.
import { explain, get } from "../arcade/api.js";
import { openDialog } from "../arcade/dialog.js";
import { byId, copyField, element } from "../arcade/dom.js";
import { gettext, ngettext } from "../arcade/language.js";
import { LIVE } from "./feed.js";

/**
 * @typedef {object} Build
 * @property {number[]} at
 * @property {number} size
 * @property {number[]} landmark The x and z by which its link names it.
 * @property {string} url
 * @property {string} picture
 * @property {{name: string, url: string, blocks: number}[]} builders
 */

/** @param {Build} build */
const credits = (build) =>
  build.builders.map(({ name, url, blocks }) =>
    element(
      "li",
      {},
      element("a", { href: url }, element("bdi", {}, name)),
      element(
        "span",
        { className: "muted" },
        ngettext("%(count)s block", "%(count)s blocks", blocks),
      ),
    ),
  );

export class Showcase {
  /** @type {number[] | null} */
  #column = null;

  constructor() {
    byId("share-build").onclick = () => this.share(this.#column);
    byId("close-build").onclick = () => this.close();
    byId("copy-link").onclick = () => copyField(byId("build-link"), byId("copy-link"));
    byId("send-link").hidden = !navigator.share;
    const picture = byId("build-picture");
    picture.onerror = () => {
      picture.hidden = true;
    };
  }

  /**
   * @param {Build | null} build Null if none stands at `column` any more.
   * @param {number[] | null} column
   */
  show(build, column = build.landmark, note = gettext("This build is no longer on show.")) {
    this.#column = column;
    for (const list of ["build-credits", "share-credits"]) {
      byId(list).replaceChildren(...(build ? credits(build) : []));
    }
    if (!build) /** @type {HTMLDialogElement} */ (byId("share-dialog")).close();
    byId("build-title").hidden = byId("share-build").hidden = !build;
    byId("build-note").textContent = build ? "" : note;
    byId("build").hidden = false;
    if (column) this.#address(`?build=${column}`);
  }

  close() {
    this.#column = null;
    byId("build").hidden = true;
    this.#address("");
  }

  /**
   * So that a reload, Back or a copied address shows the same build.
   * @param {string} query
   */
  #address(query) {
    history.replaceState(null, "", location.pathname + query + location.hash);
  }

  /**
   * Asks afresh, since a build may have grown, gone or been hidden.
   * @param {number[] | null} column
   * @returns {Promise<Build | null>}
   */
  async read(column = this.#column) {
    if (!column) return null;
    this.#column = column;
    let build;
    try {
      ({ build } = await get(`${LIVE}/builds/${column}`));
    } catch (error) {
      this.show(null, column, explain(error));
      byId("share-build").hidden = false; // To try again.
      return null;
    }
    if (this.#column !== column) return null;
    this.show(build, build?.landmark ?? column);
    return build;
  }

  /** @param {number[] | null} column */
  async share(column) {
    const build = await this.read(column);
    if (!build) return;
    Object.assign(byId("build-picture"), { src: build.picture, hidden: false });
    Object.assign(byId("build-link"), { value: build.url });
    byId("send-link").onclick = () => navigator.share({ url: build.url }).catch(() => {}); // They cancelled.
    openDialog(byId("share-dialog"));
  }
}
