// Work that ends with a view: each view is given an AbortSignal that fires when it is left.

export const onEnd = (signal, cleanUp) => signal.addEventListener("abort", cleanUp, { once: true });

export const listen = (signal, target, type, handler) =>
  target.addEventListener(type, handler, { signal });

export function every(signal, ms, action) {
  const timer = setInterval(action, ms);
  onEnd(signal, () => clearInterval(timer));
}

/** Runs `refresh` now, and again `ms` after each run, for as long as the tab can be seen. */
export async function poll(signal, ms, refresh) {
  while (!signal.aborted) {
    try {
      await refresh();
    } catch (error) {
      // The next run mends a refusal or a lost connection. Anything else is a bug.
      if (!error.code) reportError(error);
    }
    await new Promise((resolve) => setTimeout(resolve, ms));
    if (document.hidden) {
      await new Promise((resolve) => listen(signal, document, "visibilitychange", resolve));
    }
  }
}

/** `draw`, put off to the next frame and run once however often it was asked for. */
export function oncePerFrame(signal, draw) {
  let asked = false;
  return () => {
    if (asked) return;
    asked = true;
    requestAnimationFrame(() => {
      asked = false;
      if (!signal.aborted) draw();
    });
  };
}
