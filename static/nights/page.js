import { pageData } from "../arcade/dom.js";
import { NightView } from "./view.js";

/** @param {{id: string}} duel */
const openDuel = ({ id }) => location.assign(`/duels/${id}`);

new NightView(pageData("scene"), document.body.matches(".on-screen") ? undefined : openDuel);
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
