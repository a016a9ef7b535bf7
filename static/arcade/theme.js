// Sets <html data-theme>.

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
  /** @param {string | null} chosen */
  const apply = (chosen) => {
    root.dataset.chosenTheme = chosen ?? "system";
    const isDark = chosen === "dark" || (chosen !== "light" && system.matches);
    root.dataset.theme = isDark ? "dark" : "light";
    document.dispatchEvent(new Event("themechange"));
  };

  apply(stored());
  system.addEventListener("change", () => apply(root.dataset.chosenTheme));
  addEventListener("storage", ({ key }) => key === "theme" && apply(stored()));
  document.addEventListener("change", ({ target }) => {
    if (target instanceof HTMLInputElement && target.name === "theme") apply(target.value);
  });
}
