// The world's shape, and how cells are numbered: column by column, as the server sends them.

export const WIDTH = 256;
export const HEIGHT = 64;
export const SEA_LEVEL = 24;
export const AIR = 0;
export const WATER = 1;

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
