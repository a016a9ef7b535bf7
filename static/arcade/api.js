// Calls to the JSON API, as the player whose cookies or pass this browser holds.
import { gettext, language } from "./language.js";
import { host, pause, whileHere } from "./visit.js";

const TIMEOUT_MS = 8000;

/** The server's own "no", as opposed to a network failure. */
export class Refusal extends Error {
  constructor(status, { error, message, ...details }) {
    super(message);
    Object.assign(this, { status, code: error, details });
  }
}

export const explain = (error) => (error instanceof Refusal ? error.message : gettext("The site did not answer. Try again."));

export const csrfToken = () => document.cookie.match(/(?:^|; )csrftoken=([^;]*)/)?.[1] ?? "";

export function send(path, { headers, ...options } = {}) {
  const credentials = host.pass ? { Authorization: `Bearer ${host.pass}` } : { "X-CSRFToken": csrfToken() };
  return whileHere(fetch(path, { ...options, headers: { ...credentials, "X-Language": language, ...headers } }));
}

async function call(path, options, tries = 4) {
  const timeout = new AbortController();
  setTimeout(() => timeout.abort(), TIMEOUT_MS);
  const response = await send(path, { ...options, signal: timeout.signal });
  const body = await whileHere(response.json());
  if (body.error === "overloaded" && tries > 1) {
    await pause(500 + Math.random() * 1500);
    return call(path, options, tries - 1);
  }
  if (!response.ok) throw new Refusal(response.status, body);
  return body;
}

export const get = (path) => call(path, { cache: "no-cache" });

export const post = (path, body = {}, options = {}) =>
  call(path, {
    ...options,
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  });
