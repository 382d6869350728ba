// The moments after which a page cannot trust its connections or its clocks.

const TICK_MS = 1000;
const SLEPT_MS = 5000;

/**
 * Calls `action` when the page comes back into sight, the network returns, or the device wakes.
 * @param {() => void} action
 */
export function onWaking(action) {
  // `performance.now()` may stand still while a device sleeps, but the date goes on.
  let tickedAt = Date.now();
  const wake = () => {
    tickedAt = Date.now();
    if (!document.hidden) action();
  };
  setInterval(() => {
    if (Date.now() - tickedAt > SLEPT_MS) wake();
    tickedAt = Date.now();
  }, TICK_MS);
  document.addEventListener("visibilitychange", wake);
  addEventListener("online", wake);
}
