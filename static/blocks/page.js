// Joins the parts of the Blocks World page.
import { get } from "../arcade/api.js";
import { byId, element, pageData } from "../arcade/dom.js";
import { gettext, pgettext } from "../arcade/language.js";
import { Crowd } from "./crowd.js";
import { Feed, LIVE, eachCell } from "./feed.js";
import { watchGestures } from "./gestures.js";
import { HEIGHT, WIDTH, cellOf, clamp, indexOf } from "./grid.js";
import { Panel } from "./panel.js";
import { Showcase } from "./showcase.js";
import { Stage } from "./stage.js";
import { TimeLapse } from "./timelapse.js";
import { Viewpoint, towardEye } from "./viewpoint.js";
import { World } from "./world.js";

const STATUS = { live: gettext("Live"), polling: gettext("Delayed"), away: gettext("Reconnecting…") };
const surface = byId("surface");
let wantsMap = false;
let hasOpened = false;
let addressTimer = null;

export const world = new World(pageData("palette"));
export const viewpoint = new Viewpoint(onViewChange);
export const crowd = new Crowd(() => stage.redraw());
export const stage = new Stage({ world, viewpoint, crowd, isLive, onFollow: follow });
const panel = new Panel({ onFollow: follow, onShowBuild: showBuild });
const showcase = new Showcase();
export const feed = new Feed({ onCaughtUp, onChange, onScene, onStatus });
const timeLapse = new TimeLapse(world, feed, () => stage.redraw());

function isLive() {
  return !timeLapse.isOn;
}

// News from the server

function onCaughtUp(scene, signs) {
  stage.signs = new Map(signs.map((sign) => [indexOf(...sign.at), sign]));
  if (isLive()) world.match(feed.blocks);
  timeLapse.followRevisions();
  if (stage.selected) inspect(stage.selected);
  if (hasOpened) return showcase.read();
  hasOpened = true;
  viewpoint.set(scene.action ? framing(scene.action, 78) : wholeIsland());
  if (pageData("linked")) openOn(pageData("linked"));
  readAddress();
}

function openOn({ build, column }) {
  showcase.show(build, build?.landmark ?? column);
  if (build) viewpoint.set(framing(build));
  else if (column) viewpoint.set(framing({ at: [column[0], world.top(...column), column[1]], size: 24 }));
}

function onScene(scene) {
  crowd.become(scene.online);
  crowd.keepSpeech(scene.chat);
  if (!crowd.has(viewpoint.following?.id)) viewpoint.following = null;
  panel.showScene(scene);
  panel.showOnline(crowd);
  stage.redraw();
}

function onChange(news) {
  const { builders = [], signs = [], chat = [], cells = "" } = news;
  for (const builder of builders) crowd.meet(builder);
  for (const line of chat) crowd.hear(line);
  let worked = null;
  const inspected = stage.selected && indexOf(...stage.selected);
  let isInspected = signs.some((sign) => indexOf(...sign.at) === inspected);
  eachCell(cells, (index, old, block) => {
    isInspected ||= index === inspected;
    stage.signs.delete(index);
    if (!isLive()) return;
    world.set(index, block);
    stage.flash((worked = index));
  });
  if (worked !== null) crowd.get(builders[0]?.id)?.workOn(cellOf(worked));
  for (const sign of signs) stage.signs.set(indexOf(...sign.at), sign);
  if (isInspected) inspect(stage.selected);
  panel.showNews(news);
  panel.showOnline(crowd);
  stage.redraw();
}

function onStatus(status) {
  Object.assign(byId("status"), {
    textContent: STATUS[status],
    className: `chip status ${status}`,
  });
}

// Getting about

/** A narrow stage needs more distance to take in the same width. */
function narrowness() {
  return Math.max(1, (1.2 * surface.clientHeight) / surface.clientWidth);
}

function wholeIsland() {
  return { x: WIDTH / 2, y: 8, z: WIDTH / 2, distance: 310 * narrowness(), pitch: 0.6 };
}

function framing({ at: [x, y, z], size }, nearest = 24) {
  const distance = Math.max(size * 1.7, nearest) * narrowness();
  // Turn until no hill is in the way. The line runs low, to clear the lower half of the picture.
  const isOpen = (yaw) => {
    const way = towardEye({ yaw, pitch: 0.3 });
    const start = [x, y, z].map((part, axis) => part + 0.5 + way[axis] * size * 0.7);
    return !world.cast(start, way, distance);
  };
  const turns = [0, -0.7, 0.7, -1.4, 1.4, -2.2, 2.2, 3.1];
  const yaw = turns.map((turn) => viewpoint.yaw + turn).find(isOpen);
  const angles = yaw === undefined ? { pitch: 0.9 } : { yaw, pitch: 0.38 };
  return { x: x + 0.5, y: y + 0.5, z: z + 0.5, distance, ...angles };
}

function bringIntoSight() {
  surface.scrollIntoView({ block: "nearest", behavior: "smooth" });
}

function follow(figure) {
  viewpoint.flyTo({ ...figure.middle, distance: Math.min(viewpoint.distance, 26) }, figure);
  bringIntoSight();
}

async function showBuild(builderId) {
  const build = await get(`${LIVE}/builders/${builderId}/build`).catch(() => null);
  if (build) viewpoint.flyTo(framing(build));
  if (build?.url) showcase.show(build);
  else showcase.close();
  inspect(null);
  bringIntoSight();
}

function onViewChange() {
  const name = viewpoint.following?.name;
  Object.assign(byId("following"), { hidden: !name, textContent: gettext("Following %(name)s", { name: name ?? "" }) + " ✕" });
  clearTimeout(addressTimer);
  addressTimer = setTimeout(writeAddress, 300);
  stage.redraw();
}

function writeAddress() {
  const cut = world.cut < HEIGHT - 1 ? `&cut=${world.cut}` : "";
  history.replaceState(null, "", `#view=${viewpoint}${cut}${wantsMap ? "&map" : ""}`);
}

function readAddress() {
  if (!hasOpened) return;
  const address = new URLSearchParams(location.hash.slice(1) || location.search);
  const view = Viewpoint.parse(address.get("view"));
  if (view) viewpoint.set({ ...view, following: null });
  if (/^\d+$/.test(address.get("builder")) && location.hash) showBuild(address.get("builder"));
  cutAt(parseInt(address.get("cut")) || HEIGHT - 1);
  if (!stage.view || wantsMap !== address.has("map")) choose(address.has("map"));
}

function choose(map) {
  wantsMap = map;
  if (hasOpened) stage.show(map).then(onViewChange);
}

function cutAt(level) {
  stage.cutAt((byId("cut").value = clamp(level, 1, HEIGHT - 1)));
  byId("cut-level").textContent = world.cut < HEIGHT - 1 ? `y ${world.cut}` : pgettext("a slice through the island", "Cut");
  onViewChange();
}

// A click on the island

function onTap(x, y) {
  if (!stage.view) return;
  const [width, height] = [surface.clientWidth, surface.clientHeight];
  const tapped = [...crowd.values()].find(({ middle }) => {
    const spot = isLive() && stage.view.project(Object.values(middle));
    return spot && Math.hypot(spot.x * width - x, spot.y * height - y) < height / spot.range;
  });
  if (tapped) follow(tapped);
  else inspect(stage.view.pick(x / width, y / height));
}

async function inspect(chosen) {
  const cell = (stage.selected = chosen && [...chosen]); // A copy, so that an older reply is told apart.
  stage.redraw();
  byId("inspector").hidden = !cell;
  if (!cell) return;
  const { label, colour } = world.palette[world.at(...cell)];
  byId("block-name").textContent = label;
  byId("block-swatch").style.background = colour;
  byId("block-place").textContent = `x ${cell[0]}, y ${cell[1]}, z ${cell[2]}`;
  byId("block-story").replaceChildren();
  byId("share-block").hidden = true;
  if (!isLive()) return;

  const block = await get(`${LIVE}/blocks/${cell.join("/")}`).catch(() => null);
  if (!block || stage.selected !== cell) return;
  const { owner, natural, text } = block;
  byId("share-block").hidden = !block.in_build;
  const builder = owner ? element("a", { href: owner.url }, owner.name) : gettext("a builder");
  const maker = natural ? [gettext("Natural")] : gettext("Placed by %(builder)s").split(/(%\(builder\)s)/).with(1, builder);
  byId("block-story").replaceChildren(...maker, text ? element("q", { dir: "auto" }, text) : "");
}

watchGestures(surface, viewpoint, { isFlat: () => stage.view?.isFlat, onTap });
addEventListener("hashchange", readAddress);
byId("show-3d").onclick = () => choose(false);
byId("show-map").onclick = () => choose(true);
byId("whole-island").onclick = () => viewpoint.flyTo(wholeIsland());
byId("following").onclick = () => viewpoint.set({ following: null });
byId("close-inspector").onclick = () => inspect(null);
byId("share-block").onclick = () => {
  showcase.share([stage.selected[0], stage.selected[2]]);
  inspect(null);
};
byId("cut").oninput = (event) => cutAt(+event.target.value);
byId("minimap").onclick = ({ offsetX, offsetY, target }) => {
  const [x, z] = [offsetX, offsetY].map((offset) =>
    Math.floor((offset / target.clientWidth) * WIDTH),
  );
  viewpoint.flyTo({ x, y: world.top(x, z) + 1, z, distance: Math.min(viewpoint.distance, 90) });
};
