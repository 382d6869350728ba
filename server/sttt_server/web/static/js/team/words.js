// A bot's results and errors, in the page's words.

import { h } from "../dom.js";
import { attempt } from "../parts/widgets.js";

/** @import {Report} from "./types.js" */
/** @typedef {{fileName: string, goTo: (line: number) => unknown}} Source */

/** @type {Record<string, string>} */
const FAULTS = {
  timeout: "Lost on time",
  illegal_move: "Illegal move",
  crash: "Crashed",
  limit: "Broke a limit",
};

/** @param {Report} report */
export function resultPill({ fault, result, side }) {
  const plain = { [side]: "Won", draw: "Drawn", void: "Void" }[result] ?? "Lost";
  return h("span.pill", { class: plain.toLowerCase() }, FAULTS[fault ?? ""] ?? plain);
}

/** @param {string} against a house bot, or a version's number */
export const opponentText = (against) => (/^\d+$/.test(against) ? `version ${against}` : against);

/**
 * What a compiler or a bot wrote, with a link wherever it names a line of `source`: as `bot.c:12`,
 * or as Python does.
 * @param {string} text
 * @param {Source | null} source
 */
export function withLineLinks(text, source) {
  if (!source) return text;
  const name = source.fileName.replace(/[^\w]/g, "\\$&");
  const parts = text.split(new RegExp(`(${name}(?:"?, line |:)\\d+)`));
  const link = (/** @type {string} */ place) => {
    const onclick = attempt(() => source.goTo(Number(place.match(/\d+$/))));
    return h("button.link", { onclick }, place);
  };
  return parts.map((part, index) => (index % 2 ? link(part) : part));
}

/** @param {string} game */
export const isTest = (game) => game.startsWith("test-");

/** @param {string} game */
export const gameTitle = (game) => (isTest(game) ? game.replace("test-", "Test ") : `Game ${game}`);

/**
 * Why a build or a bot failed. The first line is the cause.
 * @param {string} words
 * @param {Source | null} source
 */
export function failure(words, source) {
  const [cause, ...details] = words.trim().split("\n");
  return [
    h("p.problem", withLineLinks(cause, source)),
    details.length > 0 && h("pre.words", withLineLinks(details.join("\n"), source)),
  ];
}
