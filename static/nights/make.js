import { explain, post } from "../arcade/api.js";
import { byId } from "../arcade/dom.js";
import { host } from "../arcade/visit.js";

const form = /** @type {HTMLFormElement} */ (byId("make-night"));

form.addEventListener("submit", async (/** @type {Event} */ event) => {
  event.preventDefault();
  const { heats, goal, starts_at: local, night_title: title } = form;
  const problem = byId("not-made");
  form.inert = true;
  try {
    const terms = {
      title: title.value,
      heats: Number(heats.value),
      goal: Number(goal.value) || null,
      starts_at: local.value ? new Date(local.value) : null,
    };
    host.go(`/nights/${(await post("/api/v1/nights", terms)).id}`);
  } catch (error) {
    problem.textContent = explain(error);
    problem.hidden = form.inert = false;
  }
});
