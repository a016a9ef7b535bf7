// A worker that turns one region's cells into the faces that can be seen, with their lighting.
import { AIR, HEIGHT, MARGIN, REGION, SEA_LEVEL, SLAB, WATER, scatter } from "./grid.js";
import { MODELS } from "./models.js";

// A slab's columns have a spare cell at each end, so that no neighbour is out of range.
const COLUMN = HEIGHT + 2;
const STEPS = [SLAB * COLUMN, 1, COLUMN];
const DEEP = 9; // Water this deep hides its bed.
const GLOWS = 8;
const IS_WATER = 16;
const CUBE = [
  [0, 0, 0],
  [16, 16, 16],
];

// The six faces: +x, -x, +y, -y, +z, -z. Corners run anticlockwise as seen from outside.
const FACES = [0, 1, 2].flatMap((axis) =>
  [1, -1].map((sign, back) => {
    const [u, v] = [(axis + 1) % 3, (axis + 2) % 3];
    const square = [
      [0, 0],
      [1, 0],
      [1, 1],
      [0, 1],
    ];
    const corners = (back ? square.reverse() : square).map(([i, j]) => ({
      ends: Object.assign([], { [axis]: 1 - back, [u]: i, [v]: j }),
      sides: [STEPS[u] * (2 * i - 1), STEPS[v] * (2 * j - 1)],
    }));
    return { number: axis * 2 + back, step: STEPS[axis] * sign, isSide: axis !== 1, corners };
  }),
);
const TOP = FACES[2];

let palette, numbers, opaque, models;

class Quads {
  positions = [];
  looks = [];
  indices = [];

  /** `tones` holds each corner's [openness, lamplight], from 0 to 1. */
  add(cell, [from, to], face, block, flags, tones) {
    const first = this.positions.length / 3;
    face.corners.forEach(({ ends }, corner) => {
      for (let axis = 0; axis < 3; axis++) {
        this.positions.push(cell[axis] * 16 + (ends[axis] ? to : from)[axis]);
      }
      const [openness, lamplight] = tones[corner];
      this.looks.push(
        block * 2 + face.isSide,
        face.number + flags,
        openness * 255,
        lamplight * 255,
      );
    });
    // Split along the brighter diagonal, or a dark corner smears across the face.
    const turn = tones[0][0] + tones[2][0] < tones[1][0] + tones[3][0] ? 1 : 0;
    for (const corner of [0, 1, 2, 0, 2, 3]) this.indices.push(first + ((corner + turn) % 4));
  }

  pack() {
    return {
      positions: Uint16Array.from(this.positions),
      looks: Uint8Array.from(this.looks),
      indices: Uint32Array.from(this.indices),
    };
  }
}

class Region {
  solid = new Quads();
  clear = new Quads();
  lamps = [];

  constructor(columns, cut) {
    this.cells = new Uint8Array(SLAB * SLAB * COLUMN);
    this.roofs = new Uint8Array(SLAB * SLAB);
    this.cut = cut;
    for (let column = 0; column < SLAB * SLAB; column++) {
      const start = column * COLUMN;
      this.cells.set(columns.subarray(column * HEIGHT, column * HEIGHT + cut + 1), start + 1);
      this.cells[start] = numbers.bedrock;
      let roof = cut + 1;
      while (!opaque[this.cells[start + roof]]) roof--;
      this.roofs[column] = roof;
    }
    this.light = this.spreadLamplight();
  }

  spreadLamplight() {
    const { cells } = this;
    const light = new Uint8Array(cells.length);
    const lit = [];
    palette.forEach(({ glows }, block) => {
      for (let at = -1; glows && (at = cells.indexOf(block, at + 1)) >= 0;) lit.push(at);
    });
    for (const at of lit) light[at] = MARGIN - 1;
    for (const at of lit) {
      for (const { step } of FACES) {
        if (light[at + step] < light[at] - 1 && !opaque[cells[at + step]]) {
          light[at + step] = light[at] - 1;
          lit.push(at + step);
        }
      }
    }
    return light;
  }

  sky(at) {
    return at % COLUMN > this.roofs[Math.floor(at / COLUMN)] ? 1 : 0.68;
  }

  /** Ambient occlusion and light at a corner, from the four cells in front of it. */
  tone(front, [a, b]) {
    const { cells, light } = this;
    const pinched = opaque[cells[front + a]] && opaque[cells[front + b]];
    let [open, sky, lamp] = [0, 0, 0];
    for (const at of pinched ? [front] : [front, front + a, front + b, front + a + b]) {
      if (opaque[cells[at]]) continue;
      open++;
      sky += this.sky(at);
      lamp += light[at];
    }
    return [((0.26 + 0.185 * open) * sky) / open, lamp / open / (MARGIN - 1)];
  }

  depth(at) {
    let depth = 0;
    while (this.cells[at - depth] === WATER) depth++;
    return depth && Math.min(depth + Math.max(SEA_LEVEL - this.cut, 0), DEEP);
  }

  /** A corner of the water's surface carries its depth where other faces carry openness. */
  waterTone(at, [a, b]) {
    const depths = [at, at + a, at + b, at + a + b].map((cell) => this.depth(cell));
    const mean = depths.includes(0) ? 0 : depths.reduce((sum, depth) => sum + depth) / 4;
    return [mean / DEEP, this.light[at] / MARGIN];
  }

  addWater(cell, at) {
    const covered = this.cells[at + 1] === WATER;
    for (const face of FACES) {
      const beyond = this.cells[at + face.step];
      if (beyond === WATER || opaque[beyond]) continue;
      const tones = face.corners.map(({ sides }) =>
        face === TOP ? this.waterTone(at, sides) : [0.3, 0],
      );
      this.clear.add(cell, [CUBE[0], [16, covered ? 16 : 14, 16]], face, WATER, IS_WATER, tones);
    }
  }

  addModel(cell, at, model) {
    const tones = Array(4).fill([this.sky(at), this.light[at] / MARGIN]);
    for (const [wears, ...box] of model(scatter(cell[0], cell[2]))) {
      const flags = palette[numbers[wears]].glows ? GLOWS : 0;
      for (const face of FACES) this.solid.add(cell, box, face, numbers[wears], flags, tones);
      if (flags) this.lamps.push(cell[0] + 0.5, cell[1] + 0.6, cell[2] + 0.5);
    }
  }

  addCube(cell, at, block) {
    for (const face of FACES) {
      const front = at + face.step;
      const beyond = this.cells[front];
      if (opaque[beyond] || beyond === block) continue;
      if (beyond === WATER && this.isUnderDeepSea(front)) continue;
      const tones = face.corners.map(({ sides }) => this.tone(front, sides));
      (opaque[block] ? this.solid : this.clear).add(cell, CUBE, face, block, 0, tones);
    }
  }

  isUnderDeepSea(at) {
    return this.cells[at + DEEP - 1] === WATER && at % COLUMN <= SEA_LEVEL + 2 - DEEP;
  }

  build() {
    for (let x = 0; x < REGION; x++) {
      for (let z = 0; z < REGION; z++) {
        const bottom = (x + MARGIN) * STEPS[0] + (z + MARGIN) * STEPS[2] + 1;
        for (let y = 0; y <= this.cut; y++) {
          const block = this.cells[bottom + y];
          if (block === AIR) continue;
          if (block === WATER) this.addWater([x, y, z], bottom + y);
          else if (models[block]) this.addModel([x, y, z], bottom + y, models[block]);
          else this.addCube([x, y, z], bottom + y, block);
        }
      }
    }
    return { solid: this.solid.pack(), clear: this.clear.pack(), lamps: this.lamps };
  }
}

self.onmessage = ({ data }) => {
  if (data.palette) {
    palette = data.palette;
    numbers = Object.fromEntries(palette.map(({ name }, number) => [name, number]));
    models = palette.map(({ name }) => MODELS[name]);
    opaque = Uint8Array.from(palette, ({ clear }, block) => !clear && !models[block]);
    return;
  }
  const built = new Region(data.columns, data.cut).build();
  const buffers = [built.solid, built.clear].flatMap(Object.values).map((array) => array.buffer);
  self.postMessage({ key: data.key, ...built }, buffers);
};
