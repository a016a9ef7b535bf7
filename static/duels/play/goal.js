// The dialog that shows a Summit's goal, and in which a player chooses their corner.
import { openDialog } from "../../arcade/dialog.js";
import { byId, element } from "../../arcade/dom.js";
import { preferences } from "../../arcade/storage.js";
import { BoardView } from "../board.js";
import { rememberTurn, TURNS, turnFor } from "../turn.js";

const SEEN = "knows-summit";
const START = [...Array(11).fill(0), 256, 4096, 2048, 1024, 512];
const NEARLY_THERE = START.with(10, 256);
const LAST_MOVES = ["right", "down", "left", "left", "left"];
const STEP_MS = 750;

export class GoalDialog {
  #dialog = byId("goal-dialog");
  #example = new BoardView(byId("goal-board"), "An example", turnFor("summit"));
  /** @type {ReturnType<typeof setTimeout>[]} */
  #steps = [];
  #isNew = !preferences.get(SEEN);

  /** @param {BoardView[]} views The boards that follow the choice. */
  constructor(views) {
    this.views = [...views, this.#example];
    byId("corners").append(...TURNS.map((turn) => this.#choice(turn)));
    byId("open-goal").addEventListener("click", () => this.#open());
    this.#dialog.addEventListener("close", () => {
      preferences.set(SEEN, "yes");
      this.#stop();
    });
  }

  openIfNew() {
    if (this.#isNew) this.#open();
  }

  #open() {
    this.#isNew = false;
    openDialog(this.#dialog);
    this.#demonstrate();
  }

  /** @param {import("../turn.js").Turn} turn */
  #choice(turn) {
    const checked = turn === turnFor("summit");
    const radio = element("input", {
      type: "radio",
      name: "corner",
      ariaLabel: turn.name,
      checked,
    });
    radio.addEventListener("change", () => {
      rememberTurn(turn);
      for (const view of this.views) view.turnTo(turn);
      this.#demonstrate();
    });
    const picture = element("div", { className: "board", ariaHidden: "true" });
    new BoardView(picture, turn.name, turn).show(START);
    return element("label", { title: turn.name }, picture, radio);
  }

  #demonstrate() {
    this.#stop();
    this.#example.show(NEARLY_THERE);
    this.#steps = LAST_MOVES.map((direction, index) =>
      setTimeout(() => this.#example.slide(direction), STEP_MS * (index + 2)),
    );
  }

  #stop() {
    for (const step of this.#steps) clearTimeout(step);
  }
}
