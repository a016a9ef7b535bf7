// Draws a night's standings, podium and boards.
import { element, formatNumber } from "../arcade/dom.js";
import { gettext, ngettext } from "../arcade/language.js";
import { BoardView } from "../duels/board.js";
import { progress, result } from "./words.js";

/** @import { Player, Scene } from "./words.js" */

const SENT_ROWS = 14; // A scene has so many leaders, unless all were asked for.

/** @type {(tag: string, className: string, ...children: (Node | string)[]) => HTMLElement} */
const part = (tag, className, ...children) => element(tag, { className }, ...children);

/** Leaves alone what has not changed, so that focus and a finger's press survive each second.
 * @type {(list: HTMLElement, items: HTMLElement[]) => void} */
export function fill(list, items) {
  for (const [index, item] of items.entries()) {
    const old = list.children[index];
    if (!old) list.append(item);
    else if (old.id !== item.id || old.children.length !== item.children.length)
      old.replaceWith(item);
    else {
      old.className = item.className;
      for (const [place, child] of [...item.children].entries()) {
        if (!child.isEqualNode(old.children[place])) old.children[place].replaceWith(child);
      }
    }
  }
  while (list.children.length > items.length) list.lastElementChild.remove();
}

/** @type {(night: Scene, player: Player, mayRemove: boolean) => HTMLElement} */
export function standing(night, player, mayRemove) {
  const hasPoints = night.players.some(({ points }) => points);
  const line =
    night.phase === "over"
      ? player.finishes.map((finish) => replay(night, finish))
      : [progress(night, player)];
  const name = part("span", "grow two-lines", element("bdi", {}, player.name));
  if (player.guest && night.players.some(({ guest }) => !guest))
    name.append(" ", part("span", "pill", gettext("guest")));
  name.append(part("span", "small muted", ...line));
  const row = element("li", { id: `player-${player.id}` }, name);
  if (player.id === night.you.id) row.className = "own";
  if (hasPoints) {
    const rank = part("span", "rank", `${player.rank}`);
    rank.dataset.rank = `${player.rank}`;
    row.prepend(rank);
    row.append(part("span", "figure", formatNumber(player.points)));
  }
  if (mayRemove && player.id !== night.you.id) {
    const terms = { className: "button quiet small", value: player.id };
    const ariaLabel = gettext("Remove %(name)s", { name: player.name });
    row.append(element("button", { ...terms, ariaLabel }, "✕"));
  }
  return row;
}

/** @type {(night: Scene, finish: Player["finishes"][number]) => HTMLElement} */
function replay(night, finish) {
  const values = { heat: finish.number, points: finish.points ?? 0 };
  const words = gettext("Race %(heat)s: +%(points)s", values).replaceAll(" ", "\u00a0");
  const terms = finish.replay ? { href: `/duels/${finish.replay}/replay` } : {};
  return element("span", {}, element("a", { ...terms, title: result(night, finish) }, words), " ");
}

/** @param {{id: number, name: string}} player */
export function removed({ id, name }) {
  const button = element(
    "button",
    { className: "button small", value: id },
    gettext("Let back in"),
  );
  return element(
    "li",
    { id: `removed-${id}` },
    element("bdi", { className: "grow" }, name),
    button,
  );
}

/** Equals share a step. @param {Scene} night */
export function podium({ players, player_count }) {
  return [1, 2, 3].flatMap((rank) => {
    const equals = players.filter((player) => player.points && player.rank === rank);
    if (!equals.length) return [];
    const names = equals.map(({ name }) => element("bdi", {}, name));
    const mayBeMore = players.length < player_count && equals.includes(players[SENT_ROWS - 1]);
    const points = ngettext("%(count)s point", "%(count)s points", equals[0].points);
    const step = element("li", { id: `step-${rank}` }, ...names, mayBeMore ? "…" : "");
    step.append(part("span", "muted", points), part("span", "step", `${rank}`));
    return step;
  });
}

export class Boards {
  /** @type {Map<number, {figure: HTMLElement, view: BoardView, score: HTMLElement}>} */
  #shown = new Map();

  /** @param {HTMLElement} root */
  constructor(root) {
    this.root = root;
  }

  /** @param {Scene} night */
  show(night) {
    for (const [id, { figure }] of this.#shown) {
      if (night.boards.some(({ player }) => player === id)) continue;
      figure.remove();
      this.#shown.delete(id);
    }
    for (const { player, name, cells, score } of night.boards) {
      const board = this.#shown.get(player) ?? this.#add(player, name);
      board.view.show(cells);
      board.score.textContent = formatNumber(score);
    }
    // How wide a board could be with each number of columns. A shared screen takes the best.
    const widths = night.boards.map((_, index, { length }) => {
      const [columns, rows] = [index + 1, Math.ceil(length / (index + 1))];
      return `min(100cqw / ${columns} - 1rem, 100cqh / ${rows} - 2.2rem)`;
    });
    this.root.style.setProperty("--widths", widths.join());
  }

  /** @param {number} id @param {string} name */
  #add(id, name) {
    const [root, score] = [part("div", "board"), part("span", "muted")];
    const caption = element("figcaption", {}, element("bdi", {}, name), score);
    const figure = element("figure", {}, root, caption);
    this.root.append(figure);
    this.#shown.set(id, { figure, score, view: new BoardView(root, name) });
    return this.#shown.get(id);
  }
}
