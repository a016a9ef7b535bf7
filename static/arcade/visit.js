// One visit to one page. In a browser the browser ends it. Inside Discord there is only ever one
// document, so pages navigate, keep time and listen through here, and all of that ends with them.

let visit = new AbortController();

/** How pages are opened, and who is calling. The Activity replaces these. */
export const host = {
  /** @type {(address: string, how?: {replace?: boolean}) => void} */
  go: (address, how) => (how?.replace ? location.replace(address) : location.assign(address)),
  reload: () => location.reload(),
  /** Safari would keep a script's own cookie for only a week. @param {string} language */
  async speak(language) {
    const body = new URLSearchParams({ language });
    const headers = { Accept: "application/json" }; // Or it redirects.
    const reply = await fetch("/accounts/language", { method: "POST", body, headers });
    if (!reply.ok) throw new Error(reply.statusText);
    const here = new URL(location.href);
    here.searchParams.delete("language");
    history.replaceState(null, "", here);
    location.reload();
  },
  /** @type {string | null} */
  pass: null,
};

/** Inside Discord, someone may be typing in its chat, and their keys would become moves. */
export const mayTakeFocus = () => !host.pass || document.hasFocus();

export function endVisit() {
  visit.abort();
  visit = new AbortController();
}

/** @param {() => void} tidy */
export const onLeaving = (tidy) => visit.signal.addEventListener("abort", tidy);

/** @type {(target: EventTarget, type: string, listener: (event: Event) => void) => void} */
export const listen = (target, type, listener) =>
  target.addEventListener(type, listener, { signal: visit.signal });

/** @type {(act: () => void, ms: number) => ReturnType<typeof setTimeout>} */
export function later(act, ms) {
  const { signal } = visit;
  return setTimeout(() => signal.aborted || act(), ms);
}

/** @type {(act: () => void, ms: number) => ReturnType<typeof setInterval>} */
export function repeat(act, ms) {
  const { signal } = visit;
  const timer = setInterval(() => (signal.aborted ? clearInterval(timer) : act()), ms);
  return timer;
}

/** @param {number} ms */
export const pause = (ms) => new Promise((resolve) => later(() => resolve(undefined), ms));

/**
 * Once the page has been left it never settles, as if the page had been unloaded.
 * @template T
 * @param {Promise<T>} promise
 */
export function whileHere(promise) {
  const { signal } = visit;
  return promise.finally(() => signal.aborted && new Promise(() => {}));
}
