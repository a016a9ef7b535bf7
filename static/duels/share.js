// The dialog of share.html. It shows only what the server has confirmed.
import { explain, post } from "../arcade/api.js";
import { byId, copyField } from "../arcade/dom.js";

/**
 * What sharing needs of a snapshot.
 * @typedef {object} Duel
 * @property {string} id
 * @property {number | null} seat
 * @property {"private" | "link" | "listed"} visibility
 * @property {boolean} public
 * @property {boolean} embargoed
 * @property {boolean} on_board
 * @property {{wants_listing: boolean}} you
 * @property {{wants_listing: boolean}} opponent
 */

/** @param {Duel} duel */
const mayChoose = (duel) => duel.seat !== null && !duel.on_board && !duel.embargoed;

/** @param {Duel} duel */
function describeSharing(duel) {
  if (duel.embargoed) return "This opens once its heat is over. The daily's ends at midnight UTC.";
  if (!mayChoose(duel)) return "Anyone with the link can see this duel.";
  if (duel.visibility === "private") return "It is private, so there is no link to give yet.";
  if (duel.visibility === "listed") return "It is listed.";
  if (duel.you.wants_listing) return "The link works. It will be listed once your friend agrees.";
  if (duel.opponent.wants_listing) return "The link works. Your friend would like it listed too.";
  return "The link works.";
}

export class ShareDialog {
  #choices = byId("visibility");
  #failure = "";

  /** @param {Duel} duel */
  constructor(duel) {
    this.duel = duel;
    this.#choices.addEventListener("change", () => this.#choose());
    byId("copy").addEventListener("click", () => copyField(byId("link"), byId("copy")));
    byId("share-dialog").addEventListener("close", () => {
      this.#failure = "";
      this.show(this.duel);
    });
    this.show(duel);
  }

  /** @param {Duel} duel */
  show(duel) {
    this.duel = duel;
    if (this.#choices.ariaBusy) return;
    const chosen = duel.you.wants_listing ? "listed" : duel.visibility;
    for (const radio of this.#choices.querySelectorAll("input")) {
      radio.checked = radio.value === chosen;
    }
    this.#choices.hidden = !mayChoose(duel);
    byId("share-link").hidden = byId("copy").hidden = !duel.public;
    this.#say(this.#failure || describeSharing(duel));
  }

  /** @param {string} text */
  #say(text) {
    const state = byId("share-state");
    if (state.textContent !== text) state.textContent = text;
    state.classList.toggle("bad", Boolean(this.#failure));
  }

  async #choose() {
    if (this.#choices.ariaBusy) return; // The loop below sends it next, so choices keep their order.
    const checked = () =>
      [...this.#choices.querySelectorAll("input")].find((radio) => radio.checked).value;
    this.#choices.ariaBusy = "true";
    this.#failure = "";
    this.#say("Saving…");
    try {
      for (let sent; sent !== checked(); ) {
        sent = checked();
        this.duel = await post(`/api/v1/duels/${this.duel.id}/share`, { visibility: sent });
      }
    } catch (error) {
      this.#failure = `Not changed. ${explain(error)}`;
    }
    this.#choices.ariaBusy = null;
    this.show(this.duel);
  }
}
