import { refreshLiveParts } from "../arcade/refresh.js";

setInterval(() => document.hidden || refreshLiveParts(), 5000);
