import { byId, copyField } from "../arcade/dom.js";
import { repeat } from "../arcade/visit.js";

const LATE_MINUTES = 10;

function countDown(clock) {
  const minutes = Math.ceil((Date.parse(clock.dateTime) - Date.now()) / 60_000);
  clock.textContent = minutes > 0 ? `${Math.floor(minutes / 60)} h ${minutes % 60} min` : "no time";
  if (byId("late")) byId("late").hidden = minutes > LATE_MINUTES;
}

const clock = byId("time-left");
if (clock) {
  countDown(clock);
  repeat(() => countDown(clock), 10_000);
  const localTime = new Date(clock.dateTime).toLocaleTimeString([], { timeStyle: "short" });
  byId("local-end").textContent = `, which is ${localTime} for you`;
}
byId("copy-result")?.addEventListener("click", ({ target }) => copyField(byId("share-text"), target));
