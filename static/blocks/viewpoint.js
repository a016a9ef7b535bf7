// Where the spectator looks from. The 3D view, the map and the address all share this.
import { HEIGHT, WIDTH, clamp } from "./grid.js";

export const FIELD_OF_VIEW = 42;
const FLIGHT_MS = 1100;
const PARTS = ["x", "y", "z", "distance", "yaw", "pitch"];
export const lessMotion = matchMedia("(prefers-reduced-motion: reduce)");

export const towardEye = ({ yaw, pitch }) => [
  Math.sin(yaw) * Math.cos(pitch),
  Math.sin(pitch),
  Math.cos(yaw) * Math.cos(pitch),
];

export class Viewpoint {
  x = WIDTH / 2;
  y = 28;
  z = WIDTH / 2;
  distance = 300;
  yaw = 0.3;
  pitch = 0.55;
  /** A figure to keep in the middle. */
  following = null;
  #flight = null;

  constructor(onMove) {
    this.onMove = onMove;
  }

  get eye() {
    const way = towardEye(this);
    return [this.x, this.y, this.z].map((part, axis) => part + way[axis] * this.distance);
  }

  /** How many blocks one pixel spans at the middle of a stage this high. */
  blocksPerPixel(height) {
    return (2 * this.distance * Math.tan((FIELD_OF_VIEW * Math.PI) / 360)) / height;
  }

  set(parts) {
    this.#flight = null;
    this.#assign(parts);
  }

  #assign(parts) {
    Object.assign(this, parts);
    this.x = clamp(this.x, 0, WIDTH);
    this.y = clamp(this.y, 0, HEIGHT);
    this.z = clamp(this.z, 0, WIDTH);
    this.distance = clamp(this.distance, 4, 800);
    this.pitch = clamp(this.pitch, 0.06, 1.55);
    this.onMove();
  }

  orbit(yaw, pitch) {
    this.set({ yaw: this.yaw + yaw, pitch: this.pitch + pitch });
  }

  zoom(factor) {
    this.set({ distance: this.distance * factor });
  }

  /** Slides over the ground, by blocks to the right of and toward a viewer who faces `yaw`. */
  pan(right, toward, yaw) {
    const [sin, cos] = [Math.sin(yaw), Math.cos(yaw)];
    this.following = null;
    this.set({ x: this.x + right * cos + toward * sin, z: this.z - right * sin + toward * cos });
  }

  flyTo(parts, following = null) {
    this.following = following;
    if (lessMotion.matches) return this.set(parts);
    this.#flight = { from: { ...this }, to: parts, start: performance.now() };
    this.onMove();
  }

  /** Advances a flight, or keeps up with the followed figure. */
  step(now) {
    const followed = this.following?.middle;
    if (this.#flight) {
      const { from, start } = this.#flight;
      const share = clamp((now - start) / FLIGHT_MS, 0, 1);
      const eased = share * share * (3 - 2 * share);
      const parts = Object.entries({ ...this.#flight.to, ...followed });
      if (share === 1) this.#flight = null;
      const between = parts.map(([part, to]) => [part, from[part] + (to - from[part]) * eased]);
      this.#assign(Object.fromEntries(between));
    } else if (followed && Object.keys(followed).some((part) => this[part] !== followed[part])) {
      const before = String(this);
      Object.assign(this, followed);
      if (String(this) !== before) this.onMove();
    }
  }

  toString() {
    return PARTS.map((part) => +this[part].toFixed(2)).join(",");
  }

  static parse(text) {
    const numbers = (text ?? "").split(",").map(Number);
    if (numbers.length !== PARTS.length || !numbers.every(Number.isFinite)) return null;
    return Object.fromEntries(PARTS.map((part, at) => [part, numbers[at]]));
  }
}
