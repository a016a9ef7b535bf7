// The dialog of settings.html. Its inputs hold the settings, and this browser remembers them.
import { explain } from "./api.js";
import { openDialog } from "./dialog.js";
import { byId } from "./dom.js";
import { language } from "./language.js";
import { preferences } from "./storage.js";
import { host } from "./visit.js";

const dialog = byId("settings");
const inputs = [...dialog.querySelectorAll("input")];
const isTouchScreen = matchMedia("(pointer: coarse)").matches;
/** @type {Record<string, string>} */
const DEFAULTS = {
  theme: "system",
  sound: "on",
  vibration: "on",
  pad: isTouchScreen ? "off" : "on",
};

/** @param {"sound" | "vibration" | "pad"} name */
export const isOn = (name) => inputs.find((input) => input.name === name).checked;

for (const input of inputs) {
  input.checked = input.value === (preferences.get(input.name) ?? DEFAULTS[input.name]);
  input.addEventListener("change", () => {
    preferences.set(input.name, input.checked ? input.value : "off");
  });
}
const languages = dialog.querySelector("select");
languages.addEventListener("change", () => {
  byId("language-trouble").textContent = "";
  host.speak(languages.value).catch((error) => {
    languages.value = language;
    byId("language-trouble").textContent = explain(error);
  });
});
byId("vibration-setting").hidden = !(isTouchScreen && "vibrate" in navigator);
for (const id of ["open-settings", "open-languages"]) {
  byId(id)?.addEventListener("click", () => openDialog(dialog));
}
