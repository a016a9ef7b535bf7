import assert from "node:assert/strict";
import { test } from "node:test";
import { lifts } from "../../static/blocks/spacing.js";

test("no two labels that are shown cover each other, and the first stays put", () => {
  let state = 1;
  const upTo = (/** @type {number} */ most) => {
    state = (state * 48271) % 2147483647;
    return state % most;
  };
  for (let trial = 0; trial < 200; trial++) {
    const labels = Array.from({ length: 30 }, () => ({
      x: upTo(360),
      y: upTo(400),
      width: 20 + upTo(150),
      height: 20 + upTo(50),
    }));
    const lifted = lifts(labels);
    const shown = labels.flatMap((label, index) =>
      lifted[index] === null ? [] : [{ ...label, y: label.y - lifted[index] }],
    );
    assert.equal(lifted[0], 0);
    assert.ok(shown.length > 8);
    for (const [index, one] of shown.entries()) {
      for (const other of shown.slice(0, index)) {
        const apart = Math.abs(one.x - other.x) >= (one.width + other.width) / 2;
        assert.ok(apart || one.y <= other.y - other.height || other.y <= one.y - one.height);
      }
    }
  }
});
