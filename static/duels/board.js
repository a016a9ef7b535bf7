// Draws a 2048 board. Its state changes at once, and a new move ends the running animation.
import { element } from "../arcade/dom.js";
import { gettext } from "../arcade/language.js";
import { describeBoard, slide } from "./rules.js";
import { UNTURNED } from "./turn.js";

const SLIDE_MS = 100;
const POP_MS = 130;
const SPROUT = [{ scale: 0 }, { scale: 0.4, offset: 0.001 }, { scale: 1 }];
const SWELL = [{ opacity: 0, scale: 0.9 }, { opacity: 1, scale: 1, offset: 0.001 }, { scale: 1.14 }, { scale: 1 }];
export const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

export function afterFrames(count, act) {
  requestAnimationFrame(count ? () => afterFrames(count - 1, act) : () => act());
}

export class BoardView {
  #tiles = new Map();
  #swallowed = [];
  #animations = [];
  #sliding = null;
  #arrivals = [];

  /** `root` is an element with the class "board". Cells and directions are the game's, whatever the `turn`. */
  constructor(root, label = gettext("Board"), turn = UNTURNED, { rows, columns } = { rows: 4, columns: 4 }) {
    this.root = root;
    this.label = label;
    this.turn = turn;
    this.rows = rows;
    this.columns = columns;
    this.cells = Array(rows * columns).fill(0);
    root.style.setProperty("--down", rows);
    root.style.setProperty("--across", columns);
    root.setAttribute("role", "img");
    root.replaceChildren(...this.cells.map(() => element("i", { className: "cell" })));
    this.#describe();
  }

  get drawnCells() {
    return this.turn.cells(this.cells);
  }

  turnTo(turn) {
    this.#finishAnimations();
    this.turn = turn;
    for (const [cell, tile] of this.#tiles) this.#place(tile, cell);
    this.#describe();
  }

  /** Show these cells, touching only those that differ. One new tile pops in as a spawn. */
  show(cells) {
    const changed = [...cells.keys()].filter((cell) => cells[cell] !== this.cells[cell]);
    const isSpawn = changed.length === 1 && !this.cells[changed[0]];
    if (changed.length && !isSpawn) this.#finishAnimations();
    for (const cell of changed) {
      this.#tiles.get(cell)?.remove();
      this.#tiles.delete(cell);
      if (cells[cell]) this.#add(cell, cells[cell], isSpawn && SPROUT);
    }
    this.cells = [...cells];
    this.#describe();
  }

  /** Slide the tiles. Gives what `slide` in rules.js gives. */
  slide(direction) {
    const slid = slide(this.cells, direction, this.columns);
    if (!slid) return null;
    this.#finishAnimations();
    const before = this.#tiles;
    this.#tiles = new Map();
    for (const { from, to, merges } of slid.paths) {
      const tile = before.get(from);
      if (from !== to) {
        this.#place(tile, to);
        const path = [from, to].map((cell) => ({ transform: this.#offset(cell) }));
        this.#sliding = this.#animate(tile, path, { duration: SLIDE_MS, easing: "ease-out" });
      }
      if (merges) this.#merge(tile, to, slid.cells[to]);
      else this.#tiles.set(to, tile);
    }
    this.cells = slid.cells;
    this.#describe();
    return slid;
  }

  /** Play a whole move: its slide, then the cells that it led to. */
  move(direction, cells) {
    this.slide(direction);
    this.show(cells);
  }

  /** Ring these cells, and no others. */
  mark(cells) {
    this.#letArrive();
    for (const marked of this.root.querySelectorAll(".marked")) marked.classList.remove("marked");
    for (const cell of cells) (this.#tiles.get(cell)?.firstChild ?? this.root.children[this.turn.cell(cell)]).classList.add("marked");
    this.#noteMarks();
  }

  /** Draw an arrow across the board, or with no direction take it away. */
  point(direction) {
    if (direction) this.root.dataset.hint = this.turn.shown(direction);
    else delete this.root.dataset.hint;
  }

  /** Lean toward a wall, to show that nothing can move that way. */
  bump(direction) {
    const lean = { up: "0 -4px", right: "4px 0", down: "0 4px", left: "-4px 0" }[this.turn.shown(direction)];
    this.#animate(this.root, { translate: ["0 0", lean, "0 0"] }, POP_MS);
  }

  #offset(cell) {
    const drawn = this.turn.cell(cell);
    return `translate(${(drawn % this.columns) * 100}%, ${Math.floor(drawn / this.columns) * 100}%)`;
  }

  #place(tile, cell) {
    tile.dataset.cell = this.turn.cell(cell);
    tile.style.transform = this.#offset(cell);
  }

  // A tile that pops is unseen until the slide ends, so it stays out of the slide's busy first frame.
  #add(cell, value, frames, onPopped = null) {
    const tile = element("div", { className: "tile" });
    this.#tiles.set(cell, tile);
    this.#arrivals.push(() => {
      tile.append(element("span", {}, element("b", {}, value)));
      tile.dataset.value = value;
      this.#place(tile, cell);
      this.root.append(tile);
      const animation = frames && this.#pop(tile, frames);
      if (animation) animation.onfinish = onPopped;
      else onPopped?.();
    });
    if (frames && this.#sliding?.pending) afterFrames(1, () => this.#letArrive());
    else this.#letArrive();
  }

  #letArrive() {
    for (const arrive of this.#arrivals.splice(0)) arrive();
  }

  #merge(arriving, cell, value) {
    const pair = [arriving, this.#tiles.get(cell)];
    this.#swallowed.push(...pair);
    this.#add(cell, value, SWELL, () => pair.forEach((tile) => tile.remove()));
  }

  // On the slide's own clock, so that it shows in the very frame where the slide ends.
  #pop(tile, frames) {
    const slide = this.#sliding?.playState === "running" ? this.#sliding : null;
    const animation = this.#animate(tile.firstChild, frames, { duration: POP_MS, delay: slide ? SLIDE_MS : 0, fill: "backwards", easing: "ease-out" });
    slide?.ready.then(() => animation?.playState === "running" && (animation.startTime = slide.startTime));
    return animation;
  }

  #animate(target, frames, timing) {
    if (reducedMotion.matches) return null;
    const animation = target.animate(frames, timing);
    this.#animations.push(animation);
    return animation;
  }

  #finishAnimations() {
    this.#letArrive();
    for (const animation of this.#animations.splice(0)) animation.finish();
    for (const tile of this.#swallowed.splice(0)) tile.remove();
  }

  // Not left to `:has`, which would restyle every tile whenever one is added.
  #noteMarks() {
    this.root.classList.toggle("has-marks", Boolean(this.root.querySelector(".marked")));
  }

  #describe() {
    this.#noteMarks();
    this.root.setAttribute("aria-label", `${this.label}. ${describeBoard(this.drawnCells, this.columns)}`);
  }
}
