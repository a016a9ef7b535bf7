// The picture: one of the two views, its labels and the minimap, drawn only when something changes.
import { byId, element } from "../arcade/dom.js";
import { gettext } from "../arcade/language.js";
import { Chart, FlatView, drawMinimap } from "./flat-view.js";
import { Labels } from "./labels.js";

const FLASH_MS = 1400;
const MOST_PIXELS = 3_500_000;

export class Stage {
  view = null;
  selected = null;
  /** Each sign, by its cell's index. */
  signs = new Map();
  frames = 0;
  #flashes = [];
  #frame = null;
  #surface = byId("surface");

  constructor({ world, viewpoint, crowd, isLive, onFollow }) {
    Object.assign(this, { world, viewpoint, crowd, isLive });
    this.labels = new Labels(byId("labels"), onFollow);
    new ResizeObserver(() => this.redraw()).observe(this.#surface);
  }

  /** Shows the map if asked to, and also when 3D fails. three.js is fetched only for 3D. */
  async show(wantsMap) {
    this.chart ??= new Chart(this.world);
    const { world, viewpoint, chart } = this;
    const onLost = () => this.#fallBack(gettext("The 3D view stopped, so here is the map."));
    const parts = { world, viewpoint, chart, onLost, redraw: () => this.redraw() };
    const canvas = element("canvas");
    let view;
    try {
      const View = wantsMap ? FlatView : (await import("./solid-view.js")).SolidView;
      view = new View(canvas, parts);
    } catch (error) {
      console.warn(error);
      return this.#fallBack(gettext("This browser has no WebGL, so here is the map."));
    }
    this.view?.dispose();
    this.view = view;
    this.#surface.replaceChildren(canvas);
    this.#surface.dataset.view = view.isFlat ? "map" : "3d";
    byId("show-map").ariaPressed = String(view.isFlat);
    byId("show-3d").ariaPressed = String(!view.isFlat);
    byId("stage-note").textContent = "";
    this.redraw();
  }

  async #fallBack(reason) {
    await this.show(true);
    byId("stage-note").textContent = reason;
  }

  cutAt(level) {
    if (level === this.world.cut) return;
    this.world.cut = level;
    this.chart?.recut();
    this.view?.recut();
    this.redraw();
  }

  flash(index) {
    if (!document.hidden) this.#flashes.push({ index, start: performance.now() });
  }

  redraw() {
    if (this.view) this.#frame ??= requestAnimationFrame(() => this.#draw(performance.now()));
  }

  #fit(canvas) {
    const { clientWidth, clientHeight } = this.#surface;
    const ratio = Math.min(
      devicePixelRatio,
      2,
      Math.sqrt(MOST_PIXELS / (clientWidth * clientHeight)),
    );
    const [width, height] = [clientWidth, clientHeight].map(
      (side) => Math.round(side * ratio) || 1,
    );
    if (canvas.width !== width || canvas.height !== height)
      Object.assign(canvas, { width, height });
  }

  #draw(now) {
    const { view, world, viewpoint, selected } = this;
    this.#frame = null;
    const isWalking = this.crowd.step(now, world);
    viewpoint.step(now);
    this.#flashes = this.#flashes.filter(({ start }) => now - start < FLASH_MS);
    const flashes = this.#flashes.map(({ index, start }) => ({
      index,
      strength: 1 - (now - start) / FLASH_MS,
    }));
    const everyone = this.isLive() ? [...this.crowd.values()] : [];
    const figures = everyone.filter(({ place }) => place[1] <= world.cut + 2);

    this.#fit(view.canvas);
    view.draw({ figures, flashes, selected }, now);
    this.labels.place(view, figures, this.signs);
    drawMinimap(byId("minimap"), this.chart, viewpoint, everyone, view.isFlat);
    this.#surface.ariaBusy = String(view.isBusy);
    this.frames++;
    if (isWalking || flashes.length) this.redraw();
  }
}
