// The builders who are online: where each is drawn just now, and what they are saying.
import { clamp, scatter } from "./grid.js";
import { lessMotion } from "./viewpoint.js";

const SHIRTS = ["#f386a1", "#e551ba", "#ffb02e", "#3fb6f0", "#8f6bf2", "#ff7847", "#2ccfae"];
const BLOCKS_A_SECOND = 7;
const LONGEST_WALK_MS = 2500;
const SPEECH_MS = 8000;
const SWING_MS = 700;

export const colourOf = (id) => SHIRTS[id % SHIRTS.length];

class Figure {
  speech = null;
  /** The angles of the legs and of the working arm. */
  stride = 0;
  swing = 0;
  #walk = null;
  #swingsUntil = 0;

  constructor(builder) {
    Object.assign(this, builder);
    this.place = [...builder.at];
    this.heading = scatter(builder.id, 0) * 2 - 0.4;
  }

  get middle() {
    return { x: this.place[0] + 0.5, y: this.place[1] + 1, z: this.place[2] + 0.5 };
  }

  update(builder) {
    const hasMoved = String(builder.at) !== String(this.at);
    Object.assign(this, builder);
    if (!hasMoved) return;
    const length = Math.hypot(...this.at.map((part, axis) => part - this.place[axis]));
    const ms = lessMotion.matches
      ? 1
      : clamp((1000 * length) / BLOCKS_A_SECOND, 250, LONGEST_WALK_MS);
    this.#walk = { from: [...this.place], start: performance.now(), ms };
    this.#face(this.at);
  }

  workOn(cell) {
    if (!this.#walk) this.#face(cell);
    if (!lessMotion.matches) this.#swingsUntil = performance.now() + SWING_MS;
  }

  #face([x, , z]) {
    const [dx, dz] = [x - this.place[0], z - this.place[2]];
    if (dx || dz) this.heading = Math.atan2(dx, dz);
  }

  /** Returns whether it is still moving. */
  step(now, world) {
    const swinging = now < this.#swingsUntil;
    this.swing = swinging ? 1.2 + 0.6 * Math.sin(now / 55) : 0;
    if (!this.#walk) return swinging;

    const { from, start, ms } = this.#walk;
    const share = clamp((now - start) / ms, 0, 1);
    const [x, y, z] = from.map((part, axis) => part + (this.at[axis] - part) * share);
    const ground = world.footing(Math.round(x), Math.round(y), Math.round(z));
    const height = share > 0.9 ? this.at[1] : ground;
    this.place = [x, this.place[1] + (height - this.place[1]) * 0.35, z];
    this.stride = 0.8 * Math.sin(now / 75);
    if (share === 1) [this.#walk, this.place, this.stride] = [null, [...this.at], 0];
    return true;
  }
}

export class Crowd extends Map {
  constructor(onChange) {
    super();
    this.onChange = onChange;
  }

  meet(builder) {
    if (this.has(builder.id)) this.get(builder.id).update(builder);
    else this.set(builder.id, new Figure(builder));
  }

  become(builders) {
    const online = new Set(builders.map(({ id }) => id));
    for (const id of this.keys()) if (!online.has(id)) this.delete(id);
    for (const builder of builders) this.meet(builder);
  }

  hear(line) {
    const figure = this.get(line.builder);
    if (!figure) return;
    figure.speech = line;
    setTimeout(() => {
      if (figure.speech === line) figure.speech = null;
      this.onChange();
    }, SPEECH_MS);
  }

  /** Drops bubbles whose lines are no longer in the chat: staff have removed them. */
  keepSpeech(lines) {
    for (const figure of this.values()) {
      if (!lines.some(({ id }) => id === figure.speech?.id)) figure.speech = null;
    }
  }

  step(now, world) {
    return [...this.values()].filter((figure) => figure.step(now, world)).length > 0;
  }
}
