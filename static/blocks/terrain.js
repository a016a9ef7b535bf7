// The island's meshes: two for each region, rebuilt by a worker when one of its cells changes.
import * as THREE from "../vendor/three.js";
import {
  HEIGHT,
  MARGIN,
  REGION,
  REGIONS_ACROSS,
  SEA_LEVEL,
  SLAB,
  SIZES,
  WATER,
  WIDTH,
  cellOf,
  clamp,
  indexOf,
} from "./grid.js";

export const CASTS_SHADOW = 1;
const IN_FLIGHT = 4;
const SEA_BED = 15;
const HORIZON = 6000;

const cornerOf = (key) => [
  Math.floor(key / REGIONS_ACROSS) * REGION,
  (key % REGIONS_ACROSS) * REGION,
];

function geometryOf({ positions, looks, indices }) {
  const geometry = new THREE.BufferGeometry();
  geometry.setAttribute("position", new THREE.BufferAttribute(positions, 3));
  geometry.setAttribute("look", new THREE.BufferAttribute(looks, 4));
  return geometry.setIndex(new THREE.BufferAttribute(indices, 1));
}

/** Deep water from the world's edge to the horizon: a frame of four quads. */
function openSea() {
  const square = (low, high) => [low, 0, low, low, 0, high, high, 0, high, high, 0, low];
  const sides = [0, 1, 2, 3].map((side) => [side, (side + 1) % 4]);
  return geometryOf({
    positions: Float32Array.from([...square(0, WIDTH), ...square(-HORIZON, HORIZON)]),
    looks: Uint8Array.from(
      Array(8)
        .fill([WATER * 2, 2 + 16, 255, 0])
        .flat(),
    ),
    indices: Uint16Array.from(sides.flatMap(([a, b]) => [a, a + 4, b + 4, a, b + 4, b])),
  });
}

export class Terrain {
  /** How many regions have been meshed, rebuilds included. */
  built = 0;
  #regions = new Map();
  #stale = new Set();
  #building = new Set();
  #worker = new Worker(new URL("./mesher.js", import.meta.url), { type: "module", name: JSON.stringify(SIZES) });
  #watcher = (...change) => this.#touch(...change);

  constructor(scene, world, materials, viewpoint, onBuilt) {
    Object.assign(this, { scene, world, materials, viewpoint, onBuilt });
    const bedrock = world.palette.findIndex(({ name }) => name === "bedrock");
    this.seaColumn = new Uint8Array(HEIGHT)
      .fill(WATER, 0, SEA_LEVEL + 1)
      .fill(bedrock, 0, SEA_BED + 1);
    this.sea = new THREE.Mesh(openSea(), materials.clear);
    this.halos = new THREE.Points(new THREE.BufferGeometry(), materials.halos);
    this.sea.renderOrder = -1;
    this.halos.renderOrder = 1;
    scene.add(this.sea, this.halos);

    this.#worker.postMessage({ palette: world.palette });
    this.#worker.onmessage = ({ data }) => this.#show(data);
    world.watchers.add(this.#watcher);
    this.rebuildAll();
  }

  get isBusy() {
    return this.#stale.size + this.#building.size > 0;
  }

  rebuildAll() {
    for (let key = 0; key < REGIONS_ACROSS ** 2; key++) this.#stale.add(key);
    this.sea.position.y = Math.min(this.world.cut, SEA_LEVEL) + 14 / 16;
    this.work();
  }

  #touch(index, old, block) {
    const [x, , z] = cellOf(index);
    const reach = this.world.palette[old].glows || this.world.palette[block].glows ? MARGIN - 1 : 1;
    const region = (at) => clamp(Math.floor(at / REGION), 0, REGIONS_ACROSS - 1);
    for (const dx of [-reach, reach]) {
      for (const dz of [-reach, reach]) {
        this.#stale.add(region(x + dx) * REGIONS_ACROSS + region(z + dz));
      }
    }
  }

  /** Hands stale regions to the worker, those in view first. */
  work() {
    const away = (key) => {
      const [x, z] = cornerOf(key);
      return Math.hypot(x + REGION / 2 - this.viewpoint.x, z + REGION / 2 - this.viewpoint.z);
    };
    const ready = [...this.#stale].filter((key) => !this.#building.has(key));
    for (const key of ready.sort((a, b) => away(a) - away(b))) {
      if (this.#building.size >= IN_FLIGHT) break;
      this.#stale.delete(key);
      this.#building.add(key);
      const columns = this.#slab(...cornerOf(key));
      this.#worker.postMessage({ key, columns, cut: this.world.cut }, [columns.buffer]);
    }
  }

  #slab(cornerX, cornerZ) {
    const columns = new Uint8Array(SLAB * SLAB * HEIGHT);
    for (let column = 0; column < SLAB * SLAB; column++) {
      const x = cornerX - MARGIN + Math.floor(column / SLAB);
      const z = cornerZ - MARGIN + (column % SLAB);
      const inside = Math.min(x, z) >= 0 && Math.max(x, z) < WIDTH;
      const start = indexOf(x, 0, z);
      const cells = inside ? this.world.blocks.subarray(start, start + HEIGHT) : this.seaColumn;
      columns.set(cells, column * HEIGHT);
    }
    return columns;
  }

  #show({ key, solid, clear, lamps }) {
    const old = this.#regions.get(key);
    for (const mesh of old?.meshes ?? []) mesh.removeFromParent().geometry.dispose();
    const [x, z] = cornerOf(key);
    const meshes = Object.entries({ solid, clear })
      .filter(([, quads]) => quads.indices.length)
      .map(([kind, quads]) => {
        const mesh = new THREE.Mesh(geometryOf(quads), this.materials[kind]);
        mesh.position.set(x, 0, z);
        mesh.scale.setScalar(1 / 16);
        if (kind === "solid") mesh.layers.enable(CASTS_SHADOW);
        this.scene.add(mesh);
        return mesh;
      });
    this.#regions.set(key, { meshes, lamps: lamps.map((part, at) => part + [x, 0, z][at % 3]) });
    if (lamps.length || old?.lamps.length) this.#placeHalos();

    this.built++;
    this.#building.delete(key);
    this.work();
    this.onBuilt();
  }

  #placeHalos() {
    const places = Float32Array.from([...this.#regions.values()].flatMap(({ lamps }) => lamps));
    this.halos.geometry.dispose();
    this.halos.geometry = new THREE.BufferGeometry();
    this.halos.geometry.setAttribute("position", new THREE.BufferAttribute(places, 3));
  }

  dispose() {
    this.#worker.terminate();
    this.world.watchers.delete(this.#watcher);
  }
}
