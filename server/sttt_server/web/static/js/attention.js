// Calling a person back to the page, by sound, vibration and the title, and keeping their screen
// awake so that there is less need to.

import { fill, h } from "./dom.js";
import { icon } from "./parts/icons.js";
import { setCall } from "./router.js";
import { thisBrowser } from "./storage.js";

const NOTE_SECONDS = 0.14;
/** The notes are in hertz, and the vibration is in milliseconds on and off. */
const SIGNALS = {
  summons: { notes: [523, 659, 784, 1047], vibration: [250, 100, 250, 100, 250] },
  offer: { notes: [659, 880], vibration: [120, 80, 120] },
  turn: { notes: [587], vibration: [40] },
  end: { notes: [659, 494], vibration: [200] },
};

/**
 * A browser lets a page sound and vibrate only once it has been touched.
 * @type {AudioContext | null}
 */
let audio = null;
for (const type of ["click", "keydown"])
  addEventListener(type, (event) => {
    if (event.isTrusted && "AudioContext" in window) (audio ??= new AudioContext()).resume();
  });

/**
 * @param {keyof typeof SIGNALS} kind
 * @param {string} [words] for the title of a tab that is out of sight, until it is looked at
 */
export function callAttention(kind, words) {
  if (words && document.hidden) setCall(words);
  if (!audio || thisBrowser.get("muted")) return;
  const { notes, vibration } = SIGNALS[kind];
  navigator.vibrate?.(vibration);
  for (const [index, hertz] of notes.entries()) sound(audio, hertz, index * NOTE_SECONDS);
}

document.addEventListener("visibilitychange", () => {
  if (!document.hidden) setCall(null);
});

/**
 * @param {AudioContext} context
 * @param {number} frequency
 * @param {number} delay in seconds
 */
function sound(context, frequency, delay) {
  const [start, end] = [delay, delay + 2 * NOTE_SECONDS].map((at) => context.currentTime + at);
  const [tone, volume] = [new OscillatorNode(context, { frequency }), new GainNode(context)];
  volume.gain.setValueAtTime(0.25, start).exponentialRampToValueAtTime(0.001, end);
  tone.connect(volume).connect(context.destination);
  tone.start(start);
  tone.stop(end);
}

export function muteButton() {
  const button = h("button.quiet.square", { "aria-label": "Mute sound and vibration" });
  const draw = () => {
    const muted = Boolean(thisBrowser.get("muted"));
    button.setAttribute("aria-pressed", String(muted));
    fill(button, icon(muted ? "muted" : "sound"));
  };
  button.onclick = () => {
    thisBrowser.set("muted", thisBrowser.get("muted") ? null : true);
    draw();
    callAttention("turn");
  };
  addEventListener("storage", draw);
  draw();
  return button;
}

/** @type {Promise<WakeLockSentinel | null> | null} */
let wakeLock = null;

/**
 * Browsers allow this only over HTTPS or on the machine itself, and end it whenever the page is
 * hidden. So say again what is wanted when it is back in sight.
 * @param {boolean} wanted
 */
export function keepScreenAwake(wanted) {
  if (wanted && !document.hidden) {
    wakeLock ??= navigator.wakeLock?.request("screen").catch(() => null);
  } else {
    wakeLock?.then((lock) => lock?.release());
    wakeLock = null;
  }
}
