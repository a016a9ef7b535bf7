import assert from "node:assert/strict";
import { test } from "node:test";
import { DIRECTIONS, slide } from "../../static/duels/rules.js";
import { TURNS, UNTURNED } from "../../static/duels/turn.js";

const CELLS = [2, 0, 0, 2, 0, 4, 0, 0, 0, 4, 8, 256, 4096, 2048, 1024, 512];

test("a slide on the screen is the same as the slide that it means", () => {
  for (const turn of TURNS) {
    for (const direction of DIRECTIONS) {
      const inGame = slide(CELLS, turn.meant(direction)).cells;
      assert.deepEqual(slide(turn.cells(CELLS), direction).cells, turn.cells(inGame));
    }
  }
});

test("each turn puts the two largest tiles where its name says", () => {
  const places = TURNS.map((turn) => [turn.name, turn.cell(12), turn.cell(13)]);
  assert.deepEqual(places, [
    ["bottom left, along the row", 12, 13],
    ["bottom right, along the row", 15, 14],
    ["top left, along the row", 0, 1],
    ["top right, along the row", 3, 2],
    ["bottom left, along the column", 12, 8],
    ["bottom right, along the column", 15, 11],
    ["top left, along the column", 0, 4],
    ["top right, along the column", 3, 7],
  ]);
  assert.deepEqual(UNTURNED.cells(CELLS), CELLS);
});
