// Puts each <time data-local> in the reader's own zone.
import { localTime } from "./time.js";

for (const time of document.querySelectorAll("time")) {
  if ("local" in time.dataset) time.textContent = localTime(time.dateTime);
}
