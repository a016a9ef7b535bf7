// Mouse, touch and keys, turned into moves of the viewpoint.

const TAP_PIXELS = 6;
const KEY_PIXELS = 36;
const PAN_KEYS = {
  ArrowLeft: [1, 0],
  KeyA: [1, 0],
  ArrowRight: [-1, 0],
  KeyD: [-1, 0],
  ArrowUp: [0, 1],
  KeyW: [0, 1],
  ArrowDown: [0, -1],
  KeyS: [0, -1],
};
const ORBIT_KEYS = { KeyQ: [-0.09, 0], KeyE: [0.09, 0], KeyR: [0, 0.06], KeyF: [0, -0.06] };
const ZOOM_KEYS = { "+": 0.88, "=": 0.88, "-": 1.14 };

/** `isFlat()` says whether the map is on show, where a drag pans and north stays up. */
export function watchGestures(surface, viewpoint, { isFlat, onTap }) {
  const pointers = new Map();
  let travelled = 0;

  function drag(dx, dy) {
    const scale = viewpoint.blocksPerPixel(surface.clientHeight);
    const foreshortening = isFlat() ? 1 : Math.max(Math.sin(viewpoint.pitch), 0.35);
    viewpoint.pan(-dx * scale, (-dy * scale) / foreshortening, isFlat() ? 0 : viewpoint.yaw);
  }

  function pinch(before, after, other) {
    const gap = ([x, y]) => Math.max(Math.hypot(x - other[0], y - other[1]), 1);
    viewpoint.zoom(gap(before) / gap(after));
    drag((after[0] - before[0]) / 2, (after[1] - before[1]) / 2);
  }

  surface.addEventListener("pointerdown", (event) => {
    surface.setPointerCapture(event.pointerId);
    travelled = pointers.size ? Infinity : 0;
    pointers.set(event.pointerId, [event.clientX, event.clientY]);
  });

  surface.addEventListener("pointermove", (event) => {
    const before = pointers.get(event.pointerId);
    if (!before) return;
    const after = [event.clientX, event.clientY];
    const [dx, dy] = [after[0] - before[0], after[1] - before[1]];
    const other = [...pointers.values()].find((place) => place !== before);
    pointers.set(event.pointerId, after);
    travelled += Math.hypot(dx, dy);
    if (other) pinch(before, after, other);
    else if (isFlat() || event.buttons > 1 || event.shiftKey) drag(dx, dy);
    else viewpoint.orbit(-dx * 0.006, dy * 0.005);
  });

  surface.addEventListener("pointerup", (event) => {
    if (!pointers.delete(event.pointerId) || travelled > TAP_PIXELS || event.button) return;
    const { left, top } = surface.getBoundingClientRect();
    onTap(event.clientX - left, event.clientY - top);
  });
  surface.addEventListener("pointercancel", (event) => pointers.delete(event.pointerId));
  surface.addEventListener("contextmenu", (event) => event.preventDefault());

  function onWheel(event) {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? 30 : 1);
    viewpoint.zoom(Math.exp(pixels * (event.ctrlKey ? 0.01 : 0.0012))); // A trackpad's pinch.
  }
  surface.parentElement.addEventListener("wheel", onWheel, { passive: false });

  surface.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key in ZOOM_KEYS) viewpoint.zoom(ZOOM_KEYS[event.key]);
    else if (event.code in PAN_KEYS) drag(...PAN_KEYS[event.code].map((way) => way * KEY_PIXELS));
    else if (event.code in ORBIT_KEYS) viewpoint.orbit(...ORBIT_KEYS[event.code]);
    else if (event.key === "Enter") onTap(surface.clientWidth / 2, surface.clientHeight / 2);
    else return;
    event.preventDefault();
  });
}
