// Tells a browser that is too old so.

if (!("popover" in HTMLElement.prototype && CSS.supports("selector(:has(a))"))) {
  addEventListener("DOMContentLoaded", () => {
    document.getElementById("old-browser").hidden = false;
  });
}
