// A game's terms, and what its record says for a dispute: corrections, the wait that lost on time,
// and every time that a player's connection came or went.

import { h } from "../dom.js";
import { count, dateText, resultText, spentText, termsText } from "../format.js";
import { sideAt } from "../game/rules.js";
import { nameOf } from "../names.js";
import { identity, sideOf } from "../net/identity.js";
import { paths } from "../router.js";

const INCIDENTS = {
  drop: "lost its connection",
  return: "came back",
  takeover: "was taken over by a newer connection",
  outage: "was cut off by the server",
};

const UNRATED = {
  no_move: "Not rated: a side never moved",
  repeats: "Not rated: these two have met too often today",
  host: "Not rated: the host took the rating back",
};

export function gameFacts(game) {
  const { record, openingPlies, tournament } = game;
  const notes = [
    record.corrected && `As played: ${resultText(game)}. ${record.correction ?? ""}`,
    Number.isInteger(record.fatal_wait_ms) && fatalWait(game),
    UNRATED[record.unrated],
    versions(game),
    logLink(game),
    openingPlies > 0 && `It began from a position after ${count(openingPlies, "move")}`,
  ];
  return [
    notes.filter(Boolean).map((words) => h("p.note", words)),
    h(
      "p",
      termsText({ ...game, rated: game.rated && !record.unrated }),
      tournament && [" · ", h("a", { href: paths.tournament(tournament) }, tournament)],
      record.ended_at && ` · ${dateText(record.ended_at)}`,
    ),
  ];
}

const versions = (game) =>
  ["x", "o"]
    .filter((side) => game.record[`${side}_version`])
    .map((side) => `${nameOf(game[side])} played version ${game.record[`${side}_version`]}`)
    .join("; ");

function logLink(game) {
  if (!game.result || !game.record[`${sideOf(identity(), game)}_version`]) return null;
  const href = `${paths.team(game.tournament)}?tab=replay&game=${game.id}`;
  return h("a", { href }, "See what your bot wrote");
}

function fatalWait(game) {
  const { fatal_wait_ms, fatal_connected } = game.record;
  const loser = nameOf(game[sideAt(game.moves.length)]);
  const state = { true: ", and was connected", false: ", and was not connected" }[fatal_connected];
  return `${loser} ran out of time after ${spentText(fatal_wait_ms)}${state ?? ""}`;
}

export function incidentList(game) {
  const line = ({ at, ply, side, kind }) =>
    h(
      "li",
      h("small", `${new Date(at).toLocaleTimeString()}, before move ${ply + 1}`),
      `${nameOf(game[side])} ${INCIDENTS[kind] ?? kind}`,
    );
  return h("ol.incidents", game.incidents.map(line));
}
