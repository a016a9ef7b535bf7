// The 3D view. It draws when asked, and casts the sun's shadows anew only when blocks change.
import * as THREE from "../vendor/three.js";
import { WIDTH } from "./grid.js";
import { Props } from "./props.js";
import { BLOCKS, DAYLIGHT, HALOS, SKY, SUNSET } from "./shaders.js";
import { CASTS_SHADOW, Terrain } from "./terrain.js";
import { TEXELS, paintTextures } from "./textures.js";
import { FIELD_OF_VIEW } from "./viewpoint.js";

const RESTORE_MS = 3000;
const SHADOWS_EVERY_MS = 400;
const REGIONS_A_FRAME = 22;

function blockTextures(palette) {
  const texture = new THREE.DataArrayTexture(
    paintTextures(palette),
    TEXELS,
    TEXELS,
    palette.length * 2,
  );
  return Object.assign(texture, {
    wrapS: THREE.RepeatWrapping,
    wrapT: THREE.RepeatWrapping,
    minFilter: THREE.LinearMipmapLinearFilter,
    generateMipmaps: true,
    needsUpdate: true,
  });
}

function shadowMap(size) {
  const depthTexture = Object.assign(new THREE.DepthTexture(size, size), {
    compareFunction: THREE.LessEqualCompare,
    minFilter: THREE.LinearFilter,
    magFilter: THREE.LinearFilter,
  });
  return new THREE.WebGLRenderTarget(size, size, { depthTexture, format: THREE.RedFormat });
}

export class SolidView {
  isFlat = false;
  #scene = new THREE.Scene();
  #camera = new THREE.PerspectiveCamera(FIELD_OF_VIEW);
  #sunCamera = new THREE.OrthographicCamera(-182, 182, 150, -150, 0, 500);
  #sun = new THREE.DirectionalLight();
  #depthOnly = new THREE.MeshBasicMaterial({ colorWrite: false });
  #shadowsAreStale = true;
  #shadowsCastAt = -Infinity;
  #listeners = new AbortController();

  /** Throws where there is no WebGL. */
  constructor(canvas, { world, viewpoint, redraw, onLost }) {
    Object.assign(this, { canvas, world, viewpoint, redraw });
    this.renderer = new THREE.WebGLRenderer({ canvas, antialias: true });
    this.renderer.info.autoReset = false;
    this.shadows = shadowMap(Math.min(screen.width, screen.height) < 600 ? 2048 : 4096);
    this.uniforms = {
      textures: { value: blockTextures(world.palette) },
      shadows: { value: this.shadows.depthTexture },
      shadowTexel: { value: 1 / this.shadows.width },
      toShadow: { value: new THREE.Matrix4() },
      fogDistance: { value: 1 },
      pixelsPerBlock: { value: 1 },
    };
    this.#light();
    this.#furnish();

    const listen = (target, type, listener) =>
      target.addEventListener(type, listener, { signal: this.#listeners.signal });
    listen(document, "themechange", () => this.#light());
    listen(canvas, "webglcontextlost", () => (this.giveUp = setTimeout(onLost, RESTORE_MS)));
    listen(canvas, "webglcontextrestored", () => {
      clearTimeout(this.giveUp);
      this.#shadowsCastAt = -Infinity;
      this.#light();
    });
  }

  #furnish() {
    const material = (shaders, options) =>
      new THREE.ShaderMaterial({ ...shaders, uniforms: this.uniforms, ...options });
    const overlay = { transparent: true, depthWrite: false };
    const materials = {
      solid: material(BLOCKS),
      clear: material(BLOCKS, { ...overlay, defines: { SEE_THROUGH: "" } }),
      halos: material(HALOS, { ...overlay, blending: THREE.AdditiveBlending }),
    };
    const dome = material(SKY, { side: THREE.BackSide, depthWrite: false });
    const sky = new THREE.Mesh(new THREE.BoxGeometry(100, 100, 100), dome);
    Object.assign(sky, { frustumCulled: false, renderOrder: 1 });
    this.#scene.add(sky, this.#sun, new THREE.HemisphereLight("#dfe9ff", "#9a8f80", 1.9));
    this.props = new Props(this.#scene);
    this.terrain = new Terrain(this.#scene, this.world, materials, this.viewpoint, () => {
      this.#shadowsAreStale = true;
      // While meshes pour in, a frame for each would only slow them down.
      if (!this.terrain.isBusy || this.terrain.built % REGIONS_A_FRAME === 0) this.redraw();
    });
  }

  #light() {
    const mood = document.documentElement.dataset.theme === "dark" ? SUNSET : DAYLIGHT;
    for (const [name, value] of Object.entries(mood)) (this.uniforms[name] ??= {}).value = value;
    this.#sun.position.set(...mood.sunDirection);
    this.#sun.color.setRGB(...mood.sunColour);
    this.#sun.intensity = 2;

    const [camera, middle] = [this.#sunCamera, new THREE.Vector3(WIDTH / 2, 32, WIDTH / 2)];
    camera.position.copy(middle).addScaledVector(this.#sun.position, 250);
    camera.lookAt(middle);
    camera.layers.set(CASTS_SHADOW);
    camera.updateMatrixWorld();
    this.uniforms.toShadow.value.multiplyMatrices(
      camera.projectionMatrix,
      camera.matrixWorldInverse,
    );
    this.#shadowsAreStale = true;
    this.redraw();
  }

  #castShadows(now) {
    if (now - this.#shadowsCastAt < SHADOWS_EVERY_MS && this.terrain.isBusy) return;
    this.#scene.overrideMaterial = this.#depthOnly;
    this.renderer.setRenderTarget(this.shadows);
    this.renderer.render(this.#scene, this.#sunCamera);
    this.renderer.setRenderTarget(null);
    this.#scene.overrideMaterial = null;
    [this.#shadowsAreStale, this.#shadowsCastAt] = [false, now];
  }

  get isBusy() {
    return this.terrain.isBusy;
  }

  recut() {
    this.terrain.rebuildAll();
  }

  draw(actors, now) {
    const { viewpoint, canvas } = this;
    const [x, y, z] = viewpoint.eye;
    const camera = this.#camera;
    camera.position.set(x, this.#clearOfGround(x, y, z), z);
    camera.lookAt(viewpoint.x, viewpoint.y, viewpoint.z);
    camera.aspect = canvas.width / canvas.height;
    [camera.near, camera.far] = [Math.max(viewpoint.distance / 150, 0.2), 9000];
    camera.updateProjectionMatrix();
    this.uniforms.fogDistance.value = 300 + 3 * viewpoint.distance;
    this.uniforms.pixelsPerBlock.value =
      viewpoint.distance / viewpoint.blocksPerPixel(canvas.height);

    this.terrain.work();
    this.props.pose(actors);
    this.renderer.info.reset();
    this.renderer.setViewport(0, 0, canvas.width, canvas.height);
    if (this.#shadowsAreStale) this.#castShadows(now);
    this.renderer.render(this.#scene, camera);
  }

  /** Inside a hill there is nothing to see, so the camera rides over it. */
  #clearOfGround(x, y, z) {
    const clearance = Math.min(0.5 + this.viewpoint.distance / 15, 6);
    let level = Math.floor(y - clearance);
    while (this.world.at(Math.floor(x), level, Math.floor(z))) level++;
    return Math.max(y, level + clearance);
  }

  /** Where a point is on the stage, from 0 to 1 each way, and how far off. Null if behind us. */
  project(point) {
    const place = new THREE.Vector3(...point);
    const range = place.distanceTo(this.#camera.position);
    const { x, y, z } = place.project(this.#camera);
    return Math.abs(z) < 1 ? { x: (x + 1) / 2, y: (1 - y) / 2, range } : null;
  }

  canSee(point) {
    const way = this.#camera.position.clone().sub(new THREE.Vector3(...point));
    const [length, { palette }] = [way.length(), this.world];
    return !this.world.cast(
      point,
      way.normalize().toArray(),
      length,
      (block) => !palette[block].clear,
    );
  }

  pick(x, y) {
    const eye = this.#camera.position;
    const way = new THREE.Vector3(x * 2 - 1, 1 - y * 2, 0.5).unproject(this.#camera).sub(eye);
    return this.world.cast(eye.toArray(), way.normalize().toArray(), 1200);
  }

  dispose() {
    clearTimeout(this.giveUp);
    this.#listeners.abort();
    this.terrain.dispose();
    this.renderer.dispose();
    if (!this.renderer.getContext().isContextLost()) this.renderer.forceContextLoss();
  }
}
