// Requests that may take a while: replaying a long journal outlasts the site's usual timeout.
import { Refusal, send } from "../arcade/api.js";
import { whileHere } from "../arcade/visit.js";

export { explain } from "../arcade/api.js";

const TIMEOUT_MS = 120_000;

export async function request(path, options = {}) {
  const timeout = new AbortController();
  const timer = setTimeout(() => timeout.abort(), TIMEOUT_MS);
  const response = await send(path, { ...options, signal: timeout.signal }).finally(() => clearTimeout(timer));
  if (!response.ok) throw new Refusal(response.status, await response.json());
  return response;
}

export const read = async (path) => whileHere((await request(path)).json());

/** Show a message in its place, or hide the place if there is none. */
export function say(place, text) {
  Object.assign(place, { textContent: text, hidden: !text });
}
