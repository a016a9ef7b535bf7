// Sets <html data-theme>, and `data-darkened` where the browser darkens every page by force.

{
  const system = matchMedia("(prefers-color-scheme: dark)");
  const root = document.documentElement;

  const stored = () => {
    try {
      return localStorage.getItem("theme");
    } catch {
      return null;
    }
  };
  /** Chromium heeds `only light` only while it says that dark is preferred. */
  const isDarkened = () => {
    const probe = root.appendChild(document.createElement("div"));
    probe.style.cssText = "color-scheme: only light; background-color: Canvas";
    const { backgroundColor } = getComputedStyle(probe);
    probe.remove();
    return backgroundColor === "rgb(18, 18, 18)";
  };
  /** @param {string | null} chosen */
  const apply = (chosen) => {
    root.dataset.chosenTheme = chosen ?? "system";
    const isDark = chosen === "dark" || (chosen !== "light" && system.matches);
    const isForced = root.toggleAttribute("data-darkened", isDarkened());
    root.dataset.theme = isDark || isForced ? "dark" : "light";
    document.dispatchEvent(new Event("themechange"));
  };

  apply(stored());
  system.addEventListener("change", () => apply(root.dataset.chosenTheme));
  addEventListener("storage", ({ key }) => key === "theme" && apply(stored()));
  document.addEventListener("change", ({ target }) => {
    if (target instanceof HTMLInputElement && target.name === "theme") apply(target.value);
  });
}
