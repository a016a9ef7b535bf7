// The dialog of share.html. It shows only what the server has confirmed.
import { explain, post } from "../arcade/api.js";
import { byId, copyField } from "../arcade/dom.js";
import { gettext } from "../arcade/language.js";

/**
 * What sharing needs of a snapshot.
 * @typedef {object} Duel
 * @property {string} id
 * @property {string} format
 * @property {number | null} seat
 * @property {"private" | "link" | "listed"} visibility
 * @property {boolean} will_be_listed
 * @property {boolean} public
 * @property {boolean} embargoed
 * @property {boolean} on_board
 * @property {string | null} counts_on
 * @property {string | null} daily
 * @property {string | null} invite
 * @property {{wants_listing: boolean, source: string}} you
 * @property {{wants_listing: boolean, source: string, kind: string, level: string | null} | null} opponent
 */

/** @param {Duel} duel */
const isPractice = (duel) =>
  duel.counts_on === "practice" && (duel.on_board || duel.will_be_listed);

/** @param {Duel} duel */
const mayChoose = (duel) =>
  duel.seat !== null && duel.you.source !== "recording" && (!duel.on_board || isPractice(duel));

/**
 * What will be true at the end, if nobody chooses again.
 * @param {Duel} duel
 */
const choiceOf = (duel) =>
  duel.you.wants_listing || duel.will_be_listed ? "listed" : duel.visibility;

/** @param {Duel} duel */
function describeSharing(duel) {
  if (duel.format === "endless") return describeCounted(duel);
  if (duel.seat === null) return gettext("Anyone with the link can see this duel.");
  if (duel.you.source === "recording")
    return gettext("Only whoever raced your recording can share this duel.");
  if (!mayChoose(duel))
    return gettext("A duel that counts on a leaderboard is always listed, for anyone to see.");
  if (duel.invite)
    return gettext("This link invites your friend to play. Your choice says who else can watch.");
  if (duel.embargoed) return describeHeat(duel);
  if (isPractice(duel)) return describePractice(duel);
  const isEngines = duel.opponent?.kind === "engine" && !duel.counts_on;
  const sentences = [describeChoice(duel)];
  if (isEngines) sentences.push(gettext("It counts on no leaderboard."));
  return sentences.join(" ");
}

/** @param {Duel} duel */
function describeCounted(duel) {
  const isYetToBeListed = duel.will_be_listed && !duel.public;
  const state = isYetToBeListed
    ? gettext("It is private while you play, and listed once it is over.")
    : describeChoice(duel);
  const counts = duel.seat !== null && duel.counts_on;
  return counts ? [state, gettext("Your result shows either way.")].join(" ") : state;
}

/** @param {Duel} duel */
function describeHeat(duel) {
  const fates = duel.daily
    ? {
        private: gettext("When the day ends, at midnight UTC, it stays private."),
        link: gettext("When the day ends, at midnight UTC, it opens by its link."),
        listed: gettext("When the day ends, at midnight UTC, it is listed."),
      }
    : {
        private: gettext("When this race ends, it stays private."),
        link: gettext("When this race ends, it opens by its link."),
        listed: gettext("When this race ends, it is listed."),
      };
  const sentences = [gettext("Nobody else can open it yet."), fates[choiceOf(duel)]];
  if (duel.counts_on) sentences.push(gettext("Your result shows either way."));
  return sentences.join(" ");
}

/** @param {Duel} duel */
function describePractice(duel) {
  let state = gettext(
    "It is private while you play. Played to the end, it is listed, and counts on the high scores against the engine.",
  );
  if (duel.public)
    state = gettext(
      "It is listed. Played to the end, it counts on the high scores against the engine.",
    );
  if (duel.on_board)
    state = gettext("It is listed, and counts on the high scores against the engine.");
  return [state, gettext("Either other choice keeps it off.")].join(" ");
}

/** @param {Duel} duel */
function describeChoice(duel) {
  if (duel.visibility === "private") {
    const isTheirsAlone =
      !duel.opponent || duel.opponent.level || duel.opponent.source === "recording";
    return isTheirsAlone
      ? gettext("It is private.")
      : gettext("It is private. Either player can change that.");
  }
  if (!duel.public)
    return gettext("It opens once the others who are racing these tiles have finished.");
  if (duel.visibility === "listed") return gettext("It is listed.");
  if (duel.you.wants_listing)
    return gettext("The link works. It will be listed once your friend agrees.");
  if (duel.opponent?.wants_listing)
    return gettext("The link works. Your friend would like it listed too.");
  return gettext("The link works.");
}

export class ShareDialog {
  #choices = byId("visibility");
  #failure = "";

  /** @param {Duel} duel */
  constructor(duel) {
    this.duel = duel;
    this.#choices.addEventListener("change", () => this.#choose());
    byId("list-now").addEventListener("click", () => this.#choose());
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
    for (const radio of this.#choices.querySelectorAll("input")) {
      radio.checked = radio.value === choiceOf(duel);
    }
    this.#choices.hidden = !mayChoose(duel);
    byId("share-link").hidden = byId("copy").hidden = !(duel.public || duel.invite);
    const willBeListed = duel.format === "endless" ? duel.will_be_listed : isPractice(duel);
    byId("list-now").hidden = !willBeListed || duel.public;
    this.#offerLink(duel.invite);
    this.#say(this.#failure || describeSharing(duel));
  }

  /**
   * While a challenge waits, the only link worth giving is the one that can be accepted.
   * @param {string | null} invite
   */
  #offerLink(invite) {
    const field = /** @type {HTMLInputElement} */ (byId("link"));
    const link = new URL(field.value);
    if (invite) link.searchParams.set("invite", invite);
    else link.searchParams.delete("invite");
    if (field.value !== link.href) field.value = link.href;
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
    this.#say(gettext("Saving…"));
    try {
      for (let sent; sent !== checked(); ) {
        sent = checked();
        this.duel = await post(`/api/v1/duels/${this.duel.id}/share`, { visibility: sent });
      }
    } catch (error) {
      this.#failure = gettext("Not changed. %(reason)s", { reason: explain(error) });
    }
    this.#choices.ariaBusy = null;
    this.show(this.duel);
  }
}
