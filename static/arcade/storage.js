// Web storage. A browser may have none, forbid it, or have filled it.

/** @param {"localStorage" | "sessionStorage"} name */
function forgiving(name) {
  return {
    /** @param {string} key */
    get(key) {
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
        return true;
      } catch {
        return false;
      }
    },
  };
}

export const preferences = forgiving("localStorage");
export const tabMemory = forgiving("sessionStorage");
