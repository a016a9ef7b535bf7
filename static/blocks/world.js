// The blocks on show, which are the live ones unless the time-lapse has wound them back.
import { AIR, HEIGHT, WATER, WIDTH, indexOf } from "./grid.js";

export class World {
  blocks = new Uint8Array(WIDTH * WIDTH * HEIGHT);
  /** The highest level shown. */
  cut = HEIGHT - 1;
  /** Each is called with a changed cell's index, old block and new block. */
  watchers = new Set();

  constructor(palette) {
    this.palette = palette;
  }

  at(x, y, z) {
    const inside = x >= 0 && x < WIDTH && z >= 0 && z < WIDTH && y >= 0 && y <= this.cut;
    return inside ? this.blocks[indexOf(x, y, z)] : AIR;
  }

  set(index, block) {
    const old = this.blocks[index];
    if (old === block) return;
    this.blocks[index] = block;
    for (const watcher of this.watchers) watcher(index, old, block);
  }

  /** Becomes a copy of `blocks`, touching only the cells that differ. */
  match(blocks) {
    if (!this.watchers.size) return this.blocks.set(blocks);
    for (let index = 0; index < blocks.length; index++) {
      if (blocks[index] !== this.blocks[index]) this.set(index, blocks[index]);
    }
  }

  top(x, z) {
    let y = this.cut;
    while (y > 0 && this.at(x, y, z) === AIR) y--;
    return y;
  }

  /** The level to walk at in a column, starting from `y`. Walkers pass through trees. */
  footing(x, y, z) {
    const bears = (level) => {
      const { solid, name } = this.palette[this.at(x, level, z)];
      return name === "water" || (solid && name !== "leaves" && name !== "log");
    };
    while (bears(y)) y++;
    while (y > 1 && !bears(y - 1)) y--;
    return y;
  }

  /** The first cell that `stops` a ray, stepping from one cell's wall to the next. */
  cast(origin, direction, length, stops = (block) => block !== AIR) {
    const cell = origin.map(Math.floor);
    const strides = direction.map((part) => Math.abs(1 / part));
    const walls = direction.map((part, axis) =>
      part ? (cell[axis] + (part > 0) - origin[axis]) / part : Infinity,
    );
    for (let travelled = 0; travelled < length;) {
      if (stops(this.at(...cell))) return cell;
      const axis = walls.indexOf(Math.min(...walls));
      travelled = walls[axis];
      walls[axis] += strides[axis];
      cell[axis] += Math.sign(direction[axis]);
    }
    return null;
  }

  waterDepth(x, y, z) {
    let depth = 0;
    while (this.at(x, y - depth, z) === WATER) depth++;
    return depth;
  }
}
