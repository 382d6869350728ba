// The browser's storage, as JSON. Where it is blocked or full, values last as long as the page.

const PREFIX = "sttt.";

function store(name) {
  const unsaved = new Map();
  const stored = (read, otherwise) => {
    try {
      return read(window[name]);
    } catch {
      return otherwise;
    }
  };
  return {
    get: (key) => unsaved.get(key) ?? stored((it) => JSON.parse(it.getItem(PREFIX + key)), null),
    /** Null removes the key. */
    set(key, value) {
      unsaved.delete(key);
      try {
        if (value === null) window[name].removeItem(PREFIX + key);
        else window[name].setItem(PREFIX + key, JSON.stringify(value));
      } catch {
        unsaved.set(key, value);
      }
    },
    /** False for a value that will go with the page. */
    isSaved: (key) => !unsaved.has(key),
    /** The values of all keys that begin with `start`. */
    all(start) {
      const saved = stored(Object.keys, []).map((key) => key.slice(PREFIX.length));
      const keys = [...new Set([...saved, ...unsaved.keys()])];
      return keys
        .filter((key) => key.startsWith(start))
        .map(this.get)
        .filter(Boolean);
    },
  };
}

export const thisTab = store("sessionStorage");
export const thisBrowser = store("localStorage");
