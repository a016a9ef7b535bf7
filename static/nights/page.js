import { pageData } from "../arcade/dom.js";
import { host, onLeaving } from "../arcade/visit.js";
import { NightView } from "./view.js";

/** @param {{id: string}} duel */
const openDuel = ({ id }) => host.go(`/duels/${id}`);

const view = new NightView(
  pageData("scene"),
  document.body.matches(".on-screen") ? undefined : openDuel,
);
onLeaving(() => view.close());
