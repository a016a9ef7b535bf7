// The dialog in which a player chooses their corner.
import { byId, element } from "../../arcade/dom.js";
import { BoardView } from "../board.js";
import { rememberTurn, TURNS, turnFor } from "../turn.js";

const START = [...Array(11).fill(0), 256, 4096, 2048, 1024, 512];

/** @param {(turn: import("../turn.js").Turn) => void} onChoice */
export function offerCorners(onChoice) {
  for (const turn of TURNS) {
    const checked = turn === turnFor("summit");
    const radio = element("input", {
      type: "radio",
      name: "corner",
      ariaLabel: turn.name,
      checked,
    });
    radio.addEventListener("change", () => {
      rememberTurn(turn);
      onChoice(turn);
    });
    const picture = element("div", { className: "board", ariaHidden: "true" });
    new BoardView(picture, turn.name, turn).show(START);
    byId("corners").append(element("label", { title: turn.name }, picture, radio));
  }
}
