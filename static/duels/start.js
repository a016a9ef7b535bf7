// A form marked `data-starts` posts its fields to that API path, and opens the duel that results.
import { explain, post } from "../arcade/api.js";
import { host } from "../arcade/visit.js";

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (!form.dataset.starts) return;
  event.preventDefault();
  const fields = Object.fromEntries([...new FormData(form, event.submitter)].filter(([, value]) => value));
  const problem = form.querySelector("[role=alert]");
  form.inert = true; // So that a double click starts one duel.
  try {
    const duel = await post(form.dataset.starts, fields);
    host.go(duel.id ? `/duels/${duel.id}` : "/");
  } catch (error) {
    problem.textContent = explain(error);
    problem.hidden = form.inert = false;
  }
});
