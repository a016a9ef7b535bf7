import assert from "node:assert/strict";
import { test } from "node:test";
import { preferences } from "../../static/arcade/storage.js";

test("a preference is kept and forgotten", () => {
  const kept = new Map();
  const localStorage = {
    getItem: (/** @type {string} */ key) => kept.get(key) ?? null,
    setItem: kept.set.bind(kept),
    removeItem: kept.delete.bind(kept),
  };
  Object.assign(globalThis, { window: { localStorage } });
  preferences.set("level", "hard");
  assert.equal(preferences.get("level"), "hard");
  preferences.set("level", null);
  assert.equal(preferences.get("level"), null);
});

test("without storage, nothing throws, and a value lasts as long as the document", () => {
  Object.assign(globalThis, { window: { localStorage: null } });
  assert.equal(preferences.get("level"), null);
  assert.equal(preferences.set("level", "hard"), false);
  assert.equal(preferences.get("level"), "hard");
});
