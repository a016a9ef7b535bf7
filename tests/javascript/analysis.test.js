import assert from "node:assert/strict";
import { test } from "node:test";
import { cellsIn, codeOf } from "../../static/analysis/code.js";
import { Variation } from "../../static/analysis/variation.js";

const CODE = "110000000000a9gh";
const CELLS = [2, 2, ...Array(10).fill(0), 1024, 512, 65536, 131072];

test("a board is read from its code, an address, or its tiles", () => {
  assert.equal(codeOf(CELLS), CODE);
  const addresses = [`2048verse.com/p/${CODE}/`, `https://arcade.example/analysis?board=${CODE}&a`];
  for (const text of [` ${CODE.toUpperCase()}\n`, ...addresses, JSON.stringify(CELLS)]) {
    assert.deepEqual(cellsIn(text), CELLS);
  }
  for (const text of ["", `${CODE}1`, "0".repeat(16), "i".repeat(16), "3 ".repeat(16)]) {
    assert.equal(cellsIn(text), null);
  }
});

test("placing a tile replaces the moves that came after it", () => {
  const variation = new Variation({ start: CELLS, moves: "l52u82", round: 1 });
  variation.land(3, 4);
  assert.equal(codeOf(variation.cells), "200200000000a9gh");
  assert.deepEqual(variation.saved, { start: CELLS, moves: "l34", round: 1 });
  variation.goTo(-1);
  assert.deepEqual(variation.cells, CELLS);
});
