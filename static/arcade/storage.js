// Web storage. A browser may have none, forbid it, or have filled it.
// What it refuses lasts as long as the document, which inside Discord is the whole visit.

/** @param {"localStorage" | "sessionStorage"} name */
function forgiving(name) {
  /** @type {Map<string, string | null>} */
  const refused = new Map();
  return {
    /** @param {string} key */
    get(key) {
      if (refused.has(key)) return refused.get(key);
      try {
        return window[name].getItem(key);
      } catch {
        return null;
      }
    },
    /**
     * False if the browser refused.
     * @param {string} key
     * @param {string | null} value Null forgets it.
     */
    set(key, value) {
      try {
        if (value === null) window[name].removeItem(key);
        else window[name].setItem(key, value);
        refused.delete(key);
        return true;
      } catch {
        refused.set(key, value);
        return false;
      }
    },
  };
}

export const preferences = forgiving("localStorage");
export const tabMemory = forgiving("sessionStorage");
