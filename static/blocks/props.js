// What moves in the 3D view: figures, and the flash on a changed block. Each is one draw call.
import * as THREE from "../vendor/three.js";
import { colourOf } from "./crowd.js";
import { SIZES, cellOf } from "./grid.js";

const MOST_FIGURES = SIZES.online;
const MOST_FLASHES = 5000;

// A little robot, facing +z: [colour, size, centre, the height it hinges at, how it swings].
const BODY = [
  ["#34324a", [0.24, 0.6, 0.26], [-0.15, 0.3, 0], 0.6, ({ stride }) => stride],
  ["#34324a", [0.24, 0.6, 0.26], [0.15, 0.3, 0], 0.6, ({ stride }) => -stride],
  ["shirt", [0.62, 0.62, 0.38], [0, 0.9, 0]],
  ["shirt", [0.18, 0.58, 0.22], [0.41, 0.9, 0], 1.12, ({ stride }) => stride],
  ["shirt", [0.18, 0.58, 0.22], [-0.41, 0.9, 0], 1.12, ({ stride, swing }) => -stride - swing],
  ["#fefefe", [0.7, 0.58, 0.6], [0, 1.52, 0]],
  ["#1e1e1e", [0.56, 0.34, 0.04], [0, 1.52, 0.3]],
  ["#8ff5ff", [0.1, 0.15, 0.04], [-0.13, 1.53, 0.32]],
  ["#8ff5ff", [0.1, 0.15, 0.04], [0.13, 1.53, 0.32]],
  ["#34324a", [0.05, 0.16, 0.05], [0, 1.88, 0]],
  ["shirt", [0.14, 0.14, 0.14], [0, 2, 0]],
];

const matrix = new THREE.Matrix4();
const next = new THREE.Matrix4();
const colour = new THREE.Color();

function instances(scene, geometry, material, count) {
  const mesh = new THREE.InstancedMesh(geometry, material, count);
  mesh.frustumCulled = false;
  mesh.setColorAt(0, colour);
  scene.add(mesh);
  return mesh;
}

function append(mesh, tint) {
  mesh.setMatrixAt(mesh.count, matrix);
  mesh.setColorAt(mesh.count++, tint);
  mesh.instanceMatrix.needsUpdate = mesh.instanceColor.needsUpdate = true;
}

export class Props {
  constructor(scene) {
    const box = new THREE.BoxGeometry();
    const overlay = { transparent: true, depthWrite: false };
    const shade = new THREE.MeshBasicMaterial({ ...overlay, opacity: 0.28 });
    const glow = new THREE.MeshBasicMaterial({ ...overlay, blending: THREE.AdditiveBlending });
    const disc = new THREE.CircleGeometry(0.55, 16).rotateX(-Math.PI / 2);
    this.parts = instances(scene, box, new THREE.MeshLambertMaterial(), MOST_FIGURES * BODY.length);
    this.shadows = instances(scene, disc, shade, MOST_FIGURES);
    this.flashes = instances(scene, box, glow, MOST_FLASHES + 1);
    this.shadows.renderOrder = this.flashes.renderOrder = 1;
  }

  pose({ figures, flashes, selected }) {
    this.parts.count = this.shadows.count = this.flashes.count = 0;
    for (const figure of figures.slice(0, MOST_FIGURES)) this.#poseFigure(figure);
    for (const { index, strength } of flashes.slice(-MOST_FLASHES)) {
      this.#flash(cellOf(index), colour.setRGB(0.12, 0.07, 0.015).multiplyScalar(strength ** 2));
    }
    if (selected) this.#flash(selected, colour.setRGB(0.5, 0.04, 0.25));
  }

  #poseFigure(figure) {
    const { x, z } = figure.middle;
    const feet = figure.place[1];
    for (const [paint, size, [px, py, pz], hinge = 0, angle] of BODY) {
      matrix
        .makeTranslation(x, feet + hinge, z)
        .multiply(next.makeRotationY(figure.heading))
        .multiply(next.makeRotationX(angle?.(figure) ?? 0))
        .multiply(next.makeTranslation(px, py - hinge, pz))
        .multiply(next.makeScale(...size));
      append(this.parts, colour.set(paint === "shirt" ? colourOf(figure.id) : paint));
    }
    matrix.makeTranslation(x, feet + 0.03, z);
    append(this.shadows, colour.set("#000"));
  }

  #flash([x, y, z], tint) {
    matrix.makeScale(1.04, 1.04, 1.04).setPosition(x + 0.5, y + 0.5, z + 0.5);
    append(this.flashes, tint);
  }
}
