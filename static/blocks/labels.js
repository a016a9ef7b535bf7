// Name tags, speech bubbles and the words on signs: page text that floats over either view.
import { element } from "../arcade/dom.js";
import { colourOf } from "./crowd.js";
import { cellOf } from "./grid.js";
import { lifts } from "./spacing.js";

const MOST_TAGS = 40;
const MOST_SIGNS = 8;
const SIGN_RANGE = 42;
const BUBBLE_LENGTH = 90; // More would cover a phone's stage. The chat has the whole line.
const NAME_RANGE = 0.2; // Blocks for each pixel of stage. Farther off, a tag is only the avatar.

export function avatarOf({ id, name, avatar }) {
  if (avatar) return element("img", { className: "avatar", src: avatar, alt: "" });
  const initial = element(
    "span",
    { className: "avatar", ariaHidden: "true" },
    name[0].toUpperCase(),
  );
  initial.style.background = colourOf(id);
  return initial;
}

const isOnStage = (spot) => spot && Math.abs(spot.x - 0.5) < 0.55 && Math.abs(spot.y - 0.5) < 0.55;

function shortened(text) {
  const letters = [...text];
  return letters.length > BUBBLE_LENGTH ? `${letters.slice(0, BUBBLE_LENGTH).join("")}…` : text;
}

function nearest(candidates, most) {
  const visible = candidates.filter(({ spot }) => isOnStage(spot));
  return visible.sort((a, b) => a.spot.range - b.spot.range).slice(0, most);
}

export class Labels {
  #nodes = new Map();

  constructor(layer, onFollow) {
    Object.assign(this, { layer, onFollow });
  }

  #tag(figure) {
    const name = element("button", { className: "name-tag", tabIndex: -1 }, avatarOf(figure));
    name.title = figure.name;
    name.append(element("bdi", {}, figure.name));
    name.onclick = () => this.onFollow(figure);
    return element("div", { className: "label" }, element("p", { className: "bubble" }), name);
  }

  #board({ text, name }) {
    const words = element("p", { className: "sign-board" }, element("bdi", {}, text));
    words.append(element("small", {}, name));
    return element("div", { className: "label" }, words);
  }

  /** `signs` maps a cell's index to its sign. */
  place(view, figures, signs) {
    const tags = figures.map((figure) => {
      const { x, y, z } = figure.middle;
      return { subject: figure, spot: view.project([x, y + 1.25, z]) };
    });
    const boards = [...signs]
      .map(([index, subject]) => {
        const [x, y, z] = cellOf(index);
        const point = [x + 0.5, y + 0.95, z + 0.5];
        const isStanding = view.world.palette[view.world.at(x, y, z)].name === "sign";
        return { subject, point, spot: isStanding ? view.project(point) : null };
      })
      .filter(
        ({ spot, point }) => isOnStage(spot) && spot.range < SIGN_RANGE && view.canSee(point),
      );

    const [width, height] = [this.layer.clientWidth, this.layer.clientHeight];
    const unused = new Set(this.#nodes.keys());
    const wanted = [...nearest(tags, MOST_TAGS), ...nearest(boards, MOST_SIGNS)];
    wanted.sort((a, b) => Boolean(b.subject.speech) - Boolean(a.subject.speech));
    for (const { subject, spot } of wanted) {
      const isFigure = "speech" in subject;
      if (!unused.delete(subject)) {
        const node = isFigure ? this.#tag(subject) : this.#board(subject);
        this.#nodes.set(subject, this.layer.appendChild(node));
      }
      const node = this.#nodes.get(subject);
      node.classList.toggle("distant", spot.range > NAME_RANGE * Math.min(width, height));
      const speech = shortened(subject.speech?.text ?? "");
      if (isFigure && node.firstChild.textContent !== speech) node.firstChild.textContent = speech;
    }
    // Measured all together, so that the page is laid out once.
    const boxes = wanted.map(({ subject, spot }) => {
      const node = this.#nodes.get(subject);
      const [x, y] = [Math.round(spot.x * width), Math.round(spot.y * height)];
      return { node, x, y, width: node.offsetWidth, height: node.offsetHeight };
    });
    for (const [index, lift] of lifts(boxes).entries()) {
      const { node, x, y } = boxes[index];
      node.style.transform = `translate(${x}px, ${y - lift}px) translate(-50%, -100%)`;
      node.style.visibility = lift === null ? "hidden" : "";
    }
    for (const subject of unused) {
      this.#nodes.get(subject).remove();
      this.#nodes.delete(subject);
    }
  }
}
