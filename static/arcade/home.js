import { BoardView } from "../duels/board.js";
import { byId, formatNumber, pageData } from "./dom.js";
import { LiveSocket } from "./live.js";
import { preferences } from "./storage.js";

function offerOpponents() {
  const choices = document.querySelectorAll(".opponents input");
  const showChosen = () => choices.forEach((choice) => (byId(`start-${choice.value}`).hidden = !choice.checked));
  for (const choice of choices) {
    if (history.state?.opponent === choice.value) choice.checked = true; // For Back, and no longer.
    choice.addEventListener("change", () => {
      history.replaceState({ opponent: choice.value }, "");
      showChosen();
    });
  }
  showChosen();

  const sprints = document.querySelectorAll("[name=moves]");
  for (const sprint of sprints) {
    sprint.addEventListener("change", () => sprints.forEach((other) => (other.checked = sprint.checked)));
    const fold = sprint.closest("details");
    fold.addEventListener("toggle", () => sprints.forEach((other) => (other.closest("details").open = fold.open)));
  }

  for (const level of document.querySelectorAll("input[name=level]")) {
    const preference = `level:${level.form.id}`;
    if (preferences.get(preference) === level.value) level.checked = true;
    level.addEventListener("change", () => preferences.set(preference, level.value));
  }
  for (const levels of document.querySelectorAll("select[name=level]")) {
    const preference = `summit-level:${levels.form.id}`;
    for (const option of levels.options) option.selected ||= preferences.get(preference) === option.value;
    levels.addEventListener("change", () => preferences.set(preference, levels.value));
  }
}

function offerFormats() {
  const showChosen = () => {
    const chosen = document.querySelector(".formats :checked").value;
    for (const terms of document.querySelectorAll("[data-format]")) terms.hidden = terms.disabled = terms.dataset.format !== chosen;
    preferences.set("format", chosen);
  };
  for (const format of document.querySelectorAll(".formats input")) {
    if (preferences.get("format") === format.value) format.checked = true;
    format.addEventListener("change", showChosen);
  }
  showChosen();
}

function followFeaturedDuel(duel) {
  const showers = ["you", "opponent"].filter((key) => duel[key]).map((key) => {
    const side = document.querySelector(`#featured [data-side=${key}]`);
    const view = new BoardView(side.querySelector(".board"), duel[key].name);
    let shownRound = duel[key].round;
    view.show(duel[key].cells);
    return ({ [key]: { round, last_move, cells, score } }) => {
      if (round === shownRound + 1) view.slide(last_move);
      view.show(cells);
      shownRound = round;
      side.querySelector(".figure").textContent = formatNumber(score);
    };
  });
  const socket = new LiveSocket(`/ws/duels/${duel.id}`, {
    onMessage(message) {
      if (message.type !== "snapshot") return;
      showers.forEach((show) => show(message));
      if (!message.head) return;
      socket.close();
      document.querySelector("#featured .accent").textContent = "Just ended";
    },
  });
}

offerOpponents();
offerFormats();
const featured = byId("featured-duel") && pageData("featured-duel");
if (featured && !featured.head) followFeaturedDuel(featured);
