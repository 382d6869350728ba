// A team's card on a hosted tournament's page: how things stand, and the way to its own page.

import { fill, h } from "../dom.js";
import { listen } from "../lifetime.js";
import { paths } from "../router.js";
import { Drop } from "./drop.js";
import { forEachTeam } from "./feed.js";
import { deadlineText, noticeOf, statusOf } from "./status.js";
import { failure } from "./words.js";

/** @import {Tournament} from "./types.js" */

/**
 * @param {AbortSignal} signal
 * @param {Tournament} tournament
 */
export function teamCard(signal, tournament) {
  const frame = h("section.card.hand-in");
  const href = paths.team(tournament.info.name);
  forEachTeam(signal, tournament, frame, (signal, feed) => {
    const [header, status, drop] = [h("header"), h("div"), new Drop(signal, feed)];
    listen(signal, feed, "change", () => {
      const { latest, mine, takesPart } = feed;
      const writes = takesPart && !mine?.frozen;
      const label = writes
        ? "Write and test your bot"
        : latest
          ? "Your games and logs"
          : "What is a bot?";
      fill(header, h("h2", "Your bot"), h("small", deadlineText(feed)));
      fill(
        status,
        noticeOf(feed),
        h(
          "div.team-status",
          h("div", { role: "status" }, statusOf(feed)),
          h("a.button", { href, class: writes && "primary" }, label),
        ),
        latest?.state === "failed" && h("div.failure", failure(latest.words ?? "", null)),
      );
    });
    return h("div", header, status, drop.news, drop.zone);
  });
  return frame;
}
