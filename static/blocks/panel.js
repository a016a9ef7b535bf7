// The column beside the island: chat, who is online, top builders and reviews.
import { byId, copyField, element, formatNumber } from "../arcade/dom.js";
import { gettext, locale, ngettext } from "../arcade/language.js";
import { colourOf } from "./crowd.js";
import { SIZES } from "./grid.js";
import { avatarOf } from "./labels.js";

const { chat: CHAT_LINES, top: TOP, reviews: REVIEWS } = SIZES;

const clock = (time) =>
  new Date(time).toLocaleTimeString(locale, { hour: "2-digit", minute: "2-digit" });

/** Redraws a list only when its content changes, so that a row is never replaced under a finger. */
function fill(id, items, row) {
  const [list, content] = [byId(id), JSON.stringify(items)];
  if (list.content === content) return;
  list.content = content;
  list.replaceChildren(...items.map((item, at) => element("li", {}, ...row(item, at))));
}

function builderButton(builder, title, onclick, ...rest) {
  const name = element(
    "span",
    { className: "player" },
    avatarOf(builder),
    element("bdi", {}, builder.name),
  );
  return element("button", { className: "builder", title, onclick }, name, ...rest);
}

export class Panel {
  #top = [];
  #reviews = [];

  constructor({ onFollow, onShowBuild }) {
    Object.assign(this, { onFollow, onShowBuild });
    const tabs = [...document.querySelectorAll("[data-shows]")];
    for (const tab of tabs) {
      tab.onclick = () => {
        for (const other of tabs) {
          other.ariaPressed = String(other === tab);
          byId(other.dataset.shows).hidden = other !== tab;
        }
      };
    }
    byId("copy-prompt").onclick = (event) => copyField(byId("prompt"), event.target);
  }

  showScene({ top, chat, reviews }) {
    [this.#top, this.#reviews] = [top, reviews];
    const ids = chat.map(({ id }) => String(id));
    for (const row of [...byId("chat").children]) if (!ids.includes(row.dataset.id)) row.remove();
    this.showNews({ chat });
  }

  showNews({ builders = [], chat = [], reviews = [] }) {
    const known = new Map([...this.#top, ...builders].map((builder) => [builder.id, builder]));
    const sorted = [...known.values()].sort((a, b) => b.score - a.score || a.id - b.id);
    const best = sorted.filter(({ score, ranked }) => score && ranked).slice(0, TOP);
    this.#top = [...best, ...sorted.filter(({ score, ranked }) => score && !ranked)];
    const unseen = reviews.filter(({ id }) => !this.#reviews.some((review) => review.id === id));
    const kept = this.#reviews.filter((old) => !unseen.some(({ builder }) => builder === old.builder));
    this.#reviews = [...unseen, ...kept].slice(0, REVIEWS);
    this.#showChat(chat);

    const top = this.#top.map(({ id, name, avatar, score, ranked }) => {
      const rank = ranked ? best.findIndex((other) => other.score === score) + 1 : "–";
      return { id, name, avatar, score, rank };
    });
    fill("top", top, (builder) => {
      const score = element("span", { className: "score" }, formatNumber(builder.score));
      const fly = () => this.onShowBuild(builder.id);
      const button = builderButton(builder, gettext("Fly to their largest build"), fly, score);
      button.prepend(element("span", { className: "place" }, String(builder.rank)));
      return [button];
    });
    fill("reviews", this.#reviews, ({ name, stars, text, score }) => [
      element("strong", {}, name),
      element("span", { className: "pill accent" }, `${stars}/${SIZES.stars}`),
      element("span", { className: "muted small" }, ngettext("%(count)s block", "%(count)s blocks", score)),
      element("p", { dir: "auto" }, text),
    ]);
  }

  #showChat(lines) {
    const list = byId("chat");
    for (const { id, builder, name, text, time } of lines) {
      const rows = [...list.children];
      if (rows.some((row) => +row.dataset.id === id)) continue;
      const when = element("time", { dateTime: time }, clock(time));
      const row = element(
        "li",
        {},
        element("strong", {}, name),
        when,
        element("p", { dir: "auto" }, text),
      );
      row.dataset.id = id;
      row.style.borderColor = colourOf(builder);
      list.insertBefore(row, rows.find((other) => +other.dataset.id > id) ?? null);
    }
    while (list.children.length > CHAT_LINES) list.firstChild.remove();
  }

  showOnline(crowd) {
    const online = [...crowd.values()].map(({ id, name, avatar }) => ({ id, name, avatar }));
    byId("online-count").textContent = online.length;
    fill(
      "online",
      online.sort((a, b) => a.id - b.id),
      (builder) => [builderButton(builder, gettext("Follow"), () => this.onFollow(crowd.get(builder.id)))],
    );
  }
}
