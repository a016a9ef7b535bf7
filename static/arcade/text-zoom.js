// Android's apps, and Firefox, can enlarge every font whatever its unit, and no media query hears
// of it. This sets --text-zoom, for the text that must still fit its box.
{
  const root = document.documentElement;
  const probe = root.appendChild(document.createElement("div"));
  probe.style.cssText = "position: absolute; font: 100px / 1 serif";
  probe.textContent = "0";
  root.style.setProperty("--text-zoom", `${probe.offsetHeight / 100 || 1}`);
  probe.remove();
}
