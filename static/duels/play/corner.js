// The dialog in which a player chooses their corner.
import { byId, element } from "../../arcade/dom.js";
import { gettext } from "../../arcade/language.js";
import { BoardView } from "../board.js";
import { rememberTurn, TURNS, turnFor } from "../turn.js";

const START = [...Array(11).fill(0), 256, 4096, 2048, 1024, 512];
/** By `Turn.name`, which is what the browser remembers. @type {Record<string, string>} */
const LABELS = {
  "bottom left, along the row": gettext("bottom left, along the row"),
  "bottom right, along the row": gettext("bottom right, along the row"),
  "top left, along the row": gettext("top left, along the row"),
  "top right, along the row": gettext("top right, along the row"),
  "bottom left, along the column": gettext("bottom left, along the column"),
  "bottom right, along the column": gettext("bottom right, along the column"),
  "top left, along the column": gettext("top left, along the column"),
  "top right, along the column": gettext("top right, along the column"),
};

/** @param {(turn: import("../turn.js").Turn) => void} onChoice */
export function offerCorners(onChoice) {
  for (const turn of TURNS) {
    const label = LABELS[turn.name];
    const checked = turn === turnFor("summit");
    const radio = element("input", {
      type: "radio",
      name: "corner",
      ariaLabel: label,
      checked,
    });
    radio.addEventListener("change", () => {
      rememberTurn(turn);
      onChoice(turn);
    });
    const picture = element("div", { className: "board", ariaHidden: "true" });
    new BoardView(picture, label, turn).show(START);
    byId("corners").append(element("label", { title: label }, picture, radio));
  }
}
