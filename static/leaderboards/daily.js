import { countDown } from "../arcade/countdown.js";
import { byId, copyField } from "../arcade/dom.js";

const LATE_MINUTES = 10;

countDown((minutes) => byId("late")?.toggleAttribute("hidden", minutes >= LATE_MINUTES));
const clock = byId("time-left");
if (clock) {
  const localTime = new Date(clock.dateTime).toLocaleTimeString([], { timeStyle: "short" });
  byId("local-end").textContent = `, which is ${localTime} for you`;
}
byId("copy-result")?.addEventListener("click", ({ target }) => copyField(byId("share-text"), target));
