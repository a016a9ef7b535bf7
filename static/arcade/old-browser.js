// Tells a browser that is too old so. It is no module, and has no syntax that such a one lacks.

if (!("popover" in HTMLElement.prototype && CSS.supports("selector(:has(a))"))) {
  /** @type {HTMLElement} */ (document.getElementById("old-browser")).hidden = false;
}
