// What every page has. Pages import these modules by their own names, and get this one copy.
import "./back.js";
import "./menu.js";
import "../duels/start.js";

export * from "../learn/passes.js";
export * from "./api.js";
export * from "./dialog.js";
export * from "./dom.js";
export * from "./language.js";
export * from "./live.js";
export * from "./settings.js";
export * from "./storage.js";
export * from "./time.js";
export * from "./visit.js";
