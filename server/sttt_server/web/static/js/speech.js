// What a screen reader should say, each thing once. The elements that show the same things are
// no live regions, since they are drawn again and again.

import { h } from "./dom.js";

const KEPT_MS = 10_000;
const log = h("div.unseen", { role: "log" });
document.body.append(log);

/** @param {string} words */
export function speak(words) {
  const line = h("p", words);
  log.append(line);
  setTimeout(() => line.remove(), KEPT_MS);
}
