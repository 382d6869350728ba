// The browser's storage, as JSON. Where it is blocked, values last as long as the page.

function store(name) {
  const fallback = new Map();
  return {
    get(key) {
      try {
        return JSON.parse(window[name].getItem(`sttt.${key}`));
      } catch {
        return fallback.get(key) ?? null;
      }
    },
    set(key, value) {
      try {
        window[name].setItem(`sttt.${key}`, JSON.stringify(value));
      } catch {
        fallback.set(key, value);
      }
    },
  };
}

export const thisTab = store("sessionStorage");
export const thisBrowser = store("localStorage");
