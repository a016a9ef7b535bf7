// Paints a 16 x 16 top and side for each block, from its colour and the name of its pattern.
import { rgbOf, scatter } from "./grid.js";

export const TEXELS = 16;
const SOIL = rgbOf("#9c7249");
const ROCK = rgbOf("#93959c");
const MORTAR = rgbOf("#d9cdbb");
const HEARTWOOD = rgbOf("#c9a468");
// In an opaque block, this alpha marks greenery, whose hue the shader varies across the island.
const GREENERY = 0;

const shade = (colour, by, alpha = 255) => [...colour.map((part) => part * by), alpha];
const grain = (u, v, amount, size = 1) =>
  1 + amount * (scatter(Math.floor(u / size), Math.floor(v / size), size) - 0.5);
const fromEdge = (u, v) => Math.min(u, v, TEXELS - 1 - u, TEXELS - 1 - v);

/** Courses of `width` x `height`, each offset by half. Null in the joints, else a brick's tone. */
function course(u, v, width, height) {
  const row = Math.floor(v / height);
  const along = (u + ((row % 2) * width) / 2) % TEXELS;
  if (v % height === 0 || along % width === 0) return null;
  return 0.92 + 0.16 * scatter(row, Math.floor(along / width), 5);
}

/** Irregular stones, `count` to a side: dark where two meet, and each with its own tone. */
function stones(u, v, count) {
  const size = TEXELS / count;
  const near = [];
  for (let i = -1; i <= count; i++) {
    for (let j = -1; j <= count; j++) {
      const luck = (salt) => scatter((i + count) % count, (j + count) % count, salt);
      const [x, y] = [(i + 0.2 + 0.6 * luck(1)) * size, (j + 0.2 + 0.6 * luck(2)) * size];
      near.push({ gap: Math.hypot(x - u, y - v), tone: 0.9 + 0.28 * luck(3) });
    }
  }
  const [first, second] = near.sort((a, b) => a.gap - b.gap);
  return second.gap - first.gap < 0.8 ? 0.7 : first.tone;
}

const rock = (colour, u, v) => shade(colour, grain(u / 2, v, 0.13, 2) * grain(u, v, 0.05));
const soil = (colour, u, v) => shade(colour, grain(u, v, 0.16, 2) * grain(u, v, 0.1));

// Each takes the colour, a texel (v runs upward) and whether it is on a side, and returns RGBA.
const PATTERNS = {
  plain: (colour, u, v) => shade(colour, grain(u, v, 0.035, 2)),
  grain: (colour, u, v) => shade(colour, grain(u, v, 0.07)),
  soil,
  rock,
  grass(colour, u, v, side) {
    if (side && v < 7 + 4 * scatter(u >> 1, 3)) return soil(SOIL, u, v);
    return shade(colour, grain(u, v, 0.09, 2) * grain(u, v, 0.06), GREENERY);
  },
  leaves: (colour, u, v) => shade(colour, grain(u, v, 0.34, 2) * grain(u, v, 0.12), GREENERY),
  pebbles: (colour, u, v) => shade(colour, stones(u, v, 5) * grain(u, v, 0.1)),
  cobble: (colour, u, v) => shade(colour, stones(u, v, 3) * grain(u, v, 0.07)),
  ore(colour, u, v) {
    const speck = fromEdge(u, v) > 1 && scatter(u >> 1, v >> 1, 9) > 0.66;
    return speck ? shade(colour, grain(u, v, 0.3)) : rock(ROCK, u, v);
  },
  bark(colour, u, v, side) {
    if (side || fromEdge(u, v) < 2) return shade(colour, grain(u, v / 6, 0.36) * grain(u, v, 0.08));
    return shade(HEARTWOOD, fromEdge(u, v) % 2 ? 0.86 : 1);
  },
  planks: (colour, u, v) => shade(colour, (course(u, v, 16, 4) ?? 0.72) * grain(u / 4, v, 0.08)),
  bricks(colour, u, v) {
    const tone = course(u, v, 8, 4);
    return tone ? shade(colour, tone * tone * grain(u, v, 0.08)) : shade(MORTAR, 0.9);
  },
  masonry: (colour, u, v) => shade(colour, (course(u, v, 16, 8) ?? 0.66) * grain(u, v, 0.08, 2)),
  strata: (colour, u, v, side) => shade(colour, grain(0, v * side, 0.14, 2) * grain(u, v, 0.04)),
  plate: (colour, u, v) => shade(colour, [0.78, 1.08][fromEdge(u, v)] ?? grain(0, v, 0.05)),
  glass(colour, u, v) {
    const gleam = fromEdge(u, v) > 2 && [3, 4, 7].includes(v - u);
    return shade(colour, 1, fromEdge(u, v) === 0 ? 235 : gleam ? 150 : 64);
  },
};

/** Two layers for each block: its top, then its side. */
export function paintTextures(palette) {
  const texels = new Uint8ClampedArray(palette.length * 2 * TEXELS * TEXELS * 4);
  let at = 0;
  for (const { colour, texture } of palette) {
    const pattern = PATTERNS[texture] ?? PATTERNS.plain;
    for (const side of [false, true]) {
      for (let texel = 0; texel < TEXELS * TEXELS; texel++, at += 4) {
        texels.set(pattern(rgbOf(colour), texel % TEXELS, Math.floor(texel / TEXELS), side), at);
      }
    }
  }
  return new Uint8Array(texels.buffer);
}
