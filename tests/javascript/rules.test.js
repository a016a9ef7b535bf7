// The browser's slide, against the vectors that Python's is tested with.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { slide } from "../../static/duels/rules.js";

const path = new URL("../duels/game/slide-vectors.json", import.meta.url);
/** @type {{before: number[], direction: string, after: number[], gain: number}[]} */
const vectors = JSON.parse(readFileSync(path, "utf8"));

test("a slide gives the server's cells and gain, or null if nothing moves", () => {
  for (const { before, direction, after, gain } of vectors) {
    const slid = slide(before, direction);
    const expected = `${before}` === `${after}` ? null : { cells: after, gain };
    assert.deepEqual(slid && { cells: slid.cells, gain: slid.gain }, expected);
  }
});

test("every tile has one path, and the paths add up to the cells", () => {
  for (const { before, direction, after } of vectors) {
    const slid = slide(before, direction);
    if (!slid) continue;
    const arrived = Array(16).fill(0);
    for (const { from, to } of slid.paths) arrived[to] += before[from];
    assert.deepEqual(arrived, after);
  }
});
