// What the page says of a position: a card for each direction, a verdict, and a note under it.
import { explain, Refusal } from "../arcade/api.js";
import { byId, element, formatNumber, write } from "../arcade/dom.js";
import { gettext } from "../arcade/language.js";
import { BoardView } from "../duels/board.js";
import { directionName } from "../duels/names.js";
import { slide } from "../duels/rules.js";
import { chanceInWords } from "../review/chance.js";
import { heading, span } from "../review/parts.js";

/** @typedef {import("./engine.js").Analysis} Analysis */

const IN_ORDER = ["left", "up", "down", "right"]; // As the pad has them.

/** @type {(analysis: Analysis, direction: string) => string} */
function whyOf({ moves, is_beyond }, direction) {
  const { reason, points } = moves[direction];
  if (reason || is_beyond) return reason ?? "";
  return gettext("From here the engine would score about %(points)s points.", {
    points: formatNumber(points),
  });
}

/** @type {(analysis: Analysis, direction: string) => string} */
function verdictOn({ best, goal, moves, is_beyond }, direction) {
  const chance = chanceInWords(moves[direction].chance);
  const values = { direction: directionName(direction), chance, tile: goal };
  if (is_beyond) {
    return direction === best
      ? gettext(
          "%(direction)s looks best. With tiles this large, the engine cannot judge the chance.",
          values,
        )
      : gettext("%(direction)s: the engine would rather play %(best)s.", {
          ...values,
          best: directionName(best),
        });
  }
  return direction === best
    ? gettext(
        "%(direction)s is best: %(chance)s chance of making %(tile)s if the engine plays on.",
        values,
      )
    : gettext(
        "%(direction)s: %(chance)s chance of making %(tile)s if the engine plays on.",
        values,
      );
}

class Card {
  /**
   * @param {string} direction
   * @param {(direction: string) => void} choose
   */
  constructor(direction, choose) {
    this.direction = direction;
    this.view = new BoardView(element("span", { className: "board", ariaHidden: "true" }));
    this.chance = span("move-chance");
    this.why = span("move-why");
    const parts = [this.view.root, span("move-name", heading(direction)), this.chance, this.why];
    this.button = element("button", { className: "move-card" }, ...parts);
    this.button.dataset.direction = direction;
    this.button.onclick = () => choose(direction);
  }

  /**
   * @param {number[]} cells
   * @param {string | null} tried
   */
  showBoard(cells, tried) {
    const slid = slide(cells, this.direction);
    this.view.show(slid?.cells ?? cells);
    this.button.disabled = !slid;
    this.button.ariaPressed = `${tried === this.direction}`;
  }

  /** @param {Analysis | null} analysis */
  showFigures(analysis) {
    const move = analysis?.moves[this.direction];
    this.button.classList.toggle("best", analysis?.best === this.direction);
    this.chance.textContent = move && !analysis.is_beyond ? chanceInWords(move.chance) : "";
    this.why.textContent = move ? whyOf(analysis, this.direction) : "";
  }
}

export class Advice {
  /** @param {(direction: string) => void} choose */
  constructor(choose) {
    this.cards = IN_ORDER.map((direction) => new Card(direction, choose));
    byId("moves").replaceChildren(...this.cards.map(({ button }) => button));
  }

  /**
   * The boards need no engine. The old figures fade unless new ones come at once, so as not to flash.
   * @param {number[]} cells
   * @param {string | null} tried
   */
  showBoards(cells, tried) {
    for (const card of this.cards) card.showBoard(cells, tried);
    byId("analysis").classList.add("waiting");
  }

  /**
   * @param {Analysis} analysis
   * @param {string | null} tried
   * @param {string} note For when no move is being tried.
   */
  show(analysis, tried, note) {
    this.#say(analysis, verdictOn(analysis, tried ?? analysis.best));
    if (!tried) return write("note", note);
    const placing = gettext("Tap a + to put the new tile there.");
    write("note", analysis.moves[tried].reason ?? `${whyOf(analysis, tried)} ${placing}`);
  }

  showBlocked() {
    this.#say(null, gettext("No move is left."));
    write("note", gettext("Step back, or set up another position."));
  }

  /** @param {unknown} error */
  showTrouble(error) {
    const isRefused = error instanceof Refusal;
    this.#say(null, isRefused ? explain(error) : gettext("The engine cannot be reached."));
    write(
      "note",
      isRefused ? "" : gettext("You can still move the tiles. It will be asked again."),
    );
    const href = isRefused && Reflect.get(error, "details").url;
    if (href) byId("note").append(element("a", { href }, gettext("Back to your game")));
  }

  /** For a screen reader. */
  get text() {
    const legal = this.cards.filter(({ button }) => !button.disabled);
    const moves = legal.map(
      ({ direction, chance, why }) =>
        `${directionName(direction)} ${chance.textContent}. ${why.textContent}`,
    );
    return [byId("verdict").textContent, ...moves].join(" ");
  }

  /**
   * @param {Analysis | null} analysis
   * @param {string} verdict
   */
  #say(analysis, verdict) {
    for (const card of this.cards) card.showFigures(analysis);
    write("verdict", verdict);
    byId("note").replaceChildren();
    byId("analysis").classList.remove("waiting");
  }
}
