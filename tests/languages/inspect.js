// Run in a page by `test_walk.py`: gathers every word that it has held, and finds text that is cut off.
{
  const NOT_OURS = "script, noscript, style, code, kbd, [lang=en], [translate=no]";
  const SPOKEN = ["aria-label", "aria-valuetext", "title", "alt", "placeholder", "label"];
  const seen = new Set();

  /** @type {(root: Node) => Text[]} */
  const textsIn = (root) => {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    const texts = [];
    while (walker.nextNode()) texts.push(/** @type {Text} */ (walker.currentNode));
    return texts.filter((text) => text.data.trim() && !text.parentElement?.closest(NOT_OURS));
  };

  const gather = () => {
    for (const text of textsIn(document)) seen.add(text.data.trim());
    for (const each of document.querySelectorAll("*")) {
      if (each.closest(NOT_OURS)) continue;
      for (const name of SPOKEN) seen.add(each.getAttribute(name) ?? "");
      if (each instanceof HTMLTextAreaElement) seen.add(each.value);
      if (each.matches("meta[property$=title], meta[property$=description]")) {
        seen.add(each.getAttribute("content"));
      }
    }
    return [...seen];
  };

  /** @type {(text: Text) => boolean} */
  const isCutOff = (text) => {
    const range = document.createRange();
    range.selectNode(text);
    const words = range.getBoundingClientRect();
    for (let box = text.parentElement; box !== document.body; box = box.parentElement) {
      const { overflowX, overflowY, display } = getComputedStyle(box);
      const edges = box.getBoundingClientRect();
      if (display === "contents" || display === "inline") continue;
      if (box.matches(".visually-hidden, .brand")) return false; // The name gives way to its icon.
      if (overflowX === "auto" && !box.matches("dialog, [popover]")) return false; // It scrolls.
      const holds = overflowX !== "visible" || box.matches("button, .button, .pill, .card");
      if (holds && (words.left < edges.left - 1 || words.right > edges.right + 1)) return true;
      const hides = overflowY === "hidden" || box.matches("button, .button");
      if (hides && words.bottom > edges.bottom + 4) return true;
    }
    return words.left < -1 || words.right > 361;
  };

  const cutOff = () =>
    textsIn(document.body)
      .filter((text) => text.parentElement.checkVisibility({ visibilityProperty: true }))
      .filter((text) => !text.parentElement.closest("bdi, option, .tile") && isCutOff(text))
      .map((text) => text.data.trim());

  /** With every fold open, and then each dialog in turn. */
  const cutOffAnywhere = () => {
    const folds = [...document.querySelectorAll("details")].filter((fold) => !fold.open);
    for (const fold of folds) fold.open = true;
    const found = cutOff();
    if (document.documentElement.scrollWidth > 360) found.push("The page scrolls sideways.");
    for (const dialog of document.querySelectorAll("dialog")) {
      if (dialog.open) continue;
      dialog.open = true;
      found.push(...cutOff());
      dialog.open = false;
    }
    for (const fold of folds) fold.open = false;
    return [...new Set(found)];
  };

  const everything = {
    subtree: true,
    childList: true,
    characterData: true,
    attributeFilter: SPOKEN,
  };
  new MutationObserver(gather).observe(document, everything);
  Object.assign(window, { gather, cutOffAnywhere });
}
