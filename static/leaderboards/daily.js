import { countDown } from "../arcade/countdown.js";
import { byId, copyField } from "../arcade/dom.js";
import { gettext, locale } from "../arcade/language.js";

const LATE_MINUTES = 10;

countDown((minutes) => byId("late")?.toggleAttribute("hidden", minutes >= LATE_MINUTES));
const clock = document.querySelector("#time-left time");
if (clock) {
  const localTime = new Date(clock.dateTime).toLocaleTimeString(locale, { timeStyle: "short" });
  byId("local-end").textContent = gettext("The day ends at midnight UTC, which is %(time)s for you.", { time: localTime });
}
byId("copy-result")?.addEventListener("click", ({ target }) => copyField(byId("share-text"), target));
