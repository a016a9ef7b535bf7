// The world's shape, and how cells are numbered: column by column, as the server sends them.

// The mesher's worker has no page to read, so it is given these as its name.
export const SIZES = JSON.parse(globalThis.document?.getElementById("sizes").textContent ?? globalThis.name);
export const { width: WIDTH, height: HEIGHT, seaLevel: SEA_LEVEL, air: AIR, water: WATER } = SIZES;

// One mesh covers a region. The mesher also sees a margin round it, as far as lamplight spreads.
export const REGION = 32;
export const REGIONS_ACROSS = WIDTH / REGION;
export const MARGIN = 8;
export const SLAB = REGION + 2 * MARGIN;

export const indexOf = (x, y, z) => (x * WIDTH + z) * HEIGHT + y;

export function cellOf(index) {
  const column = Math.floor(index / HEIGHT);
  return [Math.floor(column / WIDTH), index % HEIGHT, column % WIDTH];
}

export const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

export const rgbOf = (hex) => [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));

/** A repeatable number from 0 to 1 for these whole numbers. */
export function scatter(a, b, c = 0) {
  let bits = Math.imul(a + 11, 374761393) + Math.imul(b + 7, 668265263) + Math.imul(c, 1274126177);
  bits = Math.imul(bits ^ (bits >>> 13), 1274126177);
  return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
}
