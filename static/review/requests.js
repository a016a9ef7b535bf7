// Requests that may take a while: replaying a long journal outlasts the site's usual timeout.
import { Refusal } from "../arcade/api.js";

const TIMEOUT_MS = 120_000;

export async function request(path, options = {}) {
  const response = await fetch(path, { ...options, signal: AbortSignal.timeout(TIMEOUT_MS) });
  if (!response.ok) throw new Refusal(response.status, await response.json());
  return response;
}

export const read = async (path) => (await request(path)).json();

export const explain = (error) =>
  error instanceof Refusal ? error.message : "The site did not answer. Check your connection, and try again.";

/** Show a message in its place, or hide the place if there is none. */
export function say(place, text) {
  Object.assign(place, { textContent: text, hidden: !text });
}
