import assert from "node:assert/strict";
import { test } from "node:test";
import { boundTo } from "../../static/arcade/keys.js";

const BINDINGS = { ArrowLeft: "left", KeyW: "up", KeyS: "down", KeyO: "other", Digit4: "row 4" };

/** @type {(code: string, key: string, ctrlKey?: boolean) => string | undefined} */
const press = (code, key, ctrlKey = false) =>
  boundTo({ code, key, ctrlKey, altKey: false, metaKey: false }, BINDINGS);

test("a key does the same on every layout", () => {
  const layouts = { US: "wso4", Russian: "цыщ4", Dvorak: ",or4", AZERTY: "zso'", Bépo: "éul(" };
  for (const [layout, typed] of Object.entries(layouts)) {
    const done = ["KeyW", "KeyS", "KeyO", "Digit4"].map((code, n) => press(code, typed[n]));
    assert.deepEqual(done, ["up", "down", "other", "row 4"], layout);
  }
});

test("the number pad has digits or arrows, as Num Lock says", () => {
  assert.deepEqual([press("Numpad4", "4"), press("Numpad4", "ArrowLeft")], ["row 4", "left"]);
});

test("a keyboard on a screen has its digits", () => {
  assert.equal(press("", "4"), "row 4");
});

test("the browser keeps its shortcuts", () => {
  assert.equal(press("KeyS", "s", true), undefined);
});
