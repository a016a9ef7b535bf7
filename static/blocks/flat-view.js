// The island from above: the minimap, and the view for those who cannot or will not have 3D.
import { colourOf } from "./crowd.js";
import { WATER, WIDTH, cellOf, clamp, rgbOf } from "./grid.js";

const SHALLOWS = rgbOf("#6fd0cf");
const DEEPS = rgbOf("#2272b3");
const SEA = `rgb(${DEEPS})`;

/** One pixel for each column, repainted where blocks have changed. */
export class Chart {
  #canvas = Object.assign(document.createElement("canvas"), { width: WIDTH, height: WIDTH });
  #pixels = new ImageData(WIDTH, WIDTH);
  #stale = new Set();

  constructor(world) {
    this.world = world;
    this.colours = world.palette.map(({ colour }) => rgbOf(colour));
    world.watchers.add((index) => {
      const [x, , z] = cellOf(index);
      this.#stale.add(z * WIDTH + x).add(z * WIDTH + Math.min(x + 1, WIDTH - 1));
    });
    this.recut();
  }

  recut() {
    for (let pixel = 0; pixel < WIDTH * WIDTH; pixel++) this.#stale.add(pixel);
  }

  get image() {
    for (const pixel of this.#stale) {
      const colour = this.#colourAt(pixel % WIDTH, Math.floor(pixel / WIDTH));
      this.#pixels.data.set([...colour, 255], pixel * 4);
    }
    if (this.#stale.size) this.#canvas.getContext("2d").putImageData(this.#pixels, 0, 0);
    this.#stale.clear();
    return this.#canvas;
  }

  #colourAt(x, z) {
    const { world } = this;
    const y = world.top(x, z);
    const block = world.at(x, y, z);
    if (block === WATER) {
      const deep = Math.min(world.waterDepth(x, y, z) / 9, 1) ** 0.7;
      return SHALLOWS.map((part, at) => part + (DEEPS[at] - part) * deep);
    }
    const relief = 1 + 0.08 * clamp(y - world.top(Math.max(x - 1, 0), z), -3, 2);
    return this.colours[block].map((part) => part * relief);
  }
}

function dot(pen, x, y, radius, colour) {
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  Object.assign(pen, { fillStyle: colour, strokeStyle: "#fff", lineWidth: radius / 2.5 });
  pen.fill();
  pen.stroke();
}

export function drawMinimap(canvas, chart, viewpoint, figures, isFlat) {
  const pen = canvas.getContext("2d");
  pen.drawImage(chart.image, 0, 0);
  if (!isFlat) {
    const [x, , z] = viewpoint.eye;
    const facing = Math.atan2(viewpoint.z - z, viewpoint.x - x);
    pen.beginPath();
    pen.moveTo(viewpoint.x, viewpoint.z);
    pen.arc(viewpoint.x, viewpoint.z, 52, facing - 0.5, facing + 0.5);
    pen.fillStyle = "#ffffff60";
    pen.fill();
  }
  for (const { id, middle } of figures) dot(pen, middle.x, middle.z, 5.5, colourOf(id));
  dot(pen, viewpoint.x, viewpoint.z, 4.5, "#1e1e1e");
}

export class FlatView {
  isFlat = true;
  isBusy = false;

  constructor(canvas, { world, viewpoint, chart }) {
    Object.assign(this, { canvas, world, viewpoint, chart, pen: canvas.getContext("2d") });
  }

  get #scale() {
    return 1 / this.viewpoint.blocksPerPixel(this.canvas.height);
  }

  draw({ figures, flashes, selected }) {
    const { pen, canvas, viewpoint } = this;
    const scale = this.#scale;
    pen.resetTransform();
    pen.fillStyle = SEA;
    pen.fillRect(0, 0, canvas.width, canvas.height);
    pen.translate(canvas.width / 2 - viewpoint.x * scale, canvas.height / 2 - viewpoint.z * scale);
    pen.scale(scale, scale);
    pen.imageSmoothingEnabled = false;
    pen.drawImage(this.chart.image, 0, 0);
    for (const { index, strength } of flashes) {
      const [x, , z] = cellOf(index);
      pen.fillStyle = `rgb(255 240 190 / ${strength * 0.6})`;
      pen.fillRect(x, z, 1, 1);
    }
    if (selected) {
      Object.assign(pen, { strokeStyle: "#e551ba", lineWidth: 3 / scale });
      pen.strokeRect(selected[0], selected[2], 1, 1);
    }
    const radius = Math.max(0.5, (5 * devicePixelRatio) / scale);
    for (const { id, middle } of figures) dot(pen, middle.x, middle.z, radius, colourOf(id));
  }

  project([x, , z]) {
    const { canvas, viewpoint } = this;
    return {
      x: 0.5 + ((x - viewpoint.x) * this.#scale) / canvas.width,
      y: 0.5 + ((z - 0.7 - viewpoint.z) * this.#scale) / canvas.height,
      range: viewpoint.distance * 0.6,
    };
  }

  pick(across, down) {
    const { canvas, viewpoint } = this;
    const x = Math.floor(viewpoint.x + ((across - 0.5) * canvas.width) / this.#scale);
    const z = Math.floor(viewpoint.z + ((down - 0.5) * canvas.height) / this.#scale);
    return Math.min(x, z) >= 0 && Math.max(x, z) < WIDTH ? [x, this.world.top(x, z), z] : null;
  }

  canSee() {
    return true;
  }

  recut() {}

  dispose() {}
}
