import { pageData } from "../arcade/dom.js";
import { host } from "../arcade/visit.js";
import { NightView } from "./view.js";

/** @param {{id: string}} duel */
const openDuel = ({ id }) => host.go(`/duels/${id}`);

new NightView(pageData("scene"), document.body.matches(".on-screen") ? undefined : openDuel);
