// What must run before the first paint. It is bundled as a plain script.
import "./old-browser.js";
import "./theme.js";
import "./text-zoom.js";
import "./early-start.js";
