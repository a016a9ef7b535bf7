// Pieces that several panels are built from. What is not known is always called "unknown".
import { element, formatNumber } from "../arcade/dom.js";
import { formatDecimal, gettext, locale } from "../arcade/language.js";
import { BoardView } from "../duels/board.js";
import { directionName } from "../duels/names.js";

export const ARROWS = { up: "↑", right: "→", down: "↓", left: "←" };

const orUnknown = (format) => (value) => (value === null || value === undefined ? gettext("unknown") : format(value));

export const count = orUnknown(formatNumber);
export const percent = orUnknown((share) => (Math.round(100 * share) / 100).toLocaleString(locale, { style: "percent" }));
export const decimal = orUnknown((value) => formatDecimal(value, 2));
export const duration = orUnknown((ms) => {
  if (ms < 1000) return gettext("%(number)s ms", { number: Math.round(ms) });
  const inUnitsOf = (size) => ({ number: formatNumber(ms / size, { maximumFractionDigits: 1 }) });
  if (ms < 60_000) return gettext("%(number)s s", inUnitsOf(1000));
  return ms < 3_600_000 ? gettext("%(number)s min", inUnitsOf(60_000)) : gettext("%(number)s h", inUnitsOf(3_600_000));
});

export const heading = (direction) => `${ARROWS[direction]} ${directionName(direction)}`;
// Translators: These name a picture of the board after a move in that direction.
export const afterMove = (direction) => ({ up: gettext("After up"), right: gettext("After right"), down: gettext("After down"), left: gettext("After left") })[direction];

export const box = (className, ...children) => element("div", { className }, ...children);
export const span = (className, ...children) => element("span", { className }, ...children);
export const note = (text) => element("p", { className: "muted small" }, text);
export const card = (title, ...children) => box("card stack", element("h2", {}, title), ...children);
export const seatName = (names, seat) => element("bdi", { className: `seat-name seat-${seat}` }, names[seat]);

export function stillBoard(cells, label, turn, marks = []) {
  const root = box("board");
  const view = new BoardView(root, label, turn);
  view.show(cells);
  view.mark(marks);
  return root;
}

/** A bar filled to `share`, from 0 to 1. */
export function meter(share) {
  const fill = element("i");
  fill.style.width = `${100 * share}%`;
  return box("meter", fill);
}

/** Each row is a label, then its values. */
export function table(headings, rows) {
  const cells = (tag, values) => values.map((value) => element(tag, { className: "number" }, value));
  const row = ([label, ...values]) => element("tr", {}, element("th", { scope: "row" }, label), ...cells("td", values));
  const head = headings ? [element("thead", {}, element("tr", {}, element("td"), ...cells("th", headings)))] : [];
  return element("table", { className: "facts" }, ...head, element("tbody", {}, ...rows.map(row)));
}

/** Fill a group with one button for each option, of which one is pressed. */
export function choices(group, options, chosen, choose) {
  const buttons = options.map(([value, ...label]) => {
    const button = element("button", { type: "button", ariaPressed: value === chosen }, ...label);
    button.onclick = () => {
      for (const other of buttons) other.ariaPressed = other === button;
      choose(value);
    };
    return button;
  });
  group.replaceChildren(...buttons);
  return group;
}
