// Who sees an event: its link while it is unlisted, and publishing it.

import { h } from "../dom.js";
import { withCode } from "../net/keys.js";
import { publicOrigin } from "../parts/join-address.js";
import { copyField } from "../parts/widgets.js";
import { paths } from "../router.js";
import { ask } from "./dialogs.js";

/**
 * @param {{name: string, code?: string}} info
 * @param {(type: string, fields: object) => Promise<void>} send
 */
export async function askToPublish({ name, code }, send) {
  const link = (await publicOrigin()) + withCode(paths.tournament(name), code);
  const unlisted = {
    title: "Publish the tournament?",
    words:
      "Now only its entrants, and those who have this link, see its names and games. " +
      "Once it is published, anybody who can reach the server does.",
    fields: h("div.field", copyField("The tournament's link", link)),
    yes: "Yes, publish it",
  };
  const published = {
    title: "Unlist the tournament?",
    words: "Then only its entrants, and those who have its link, see its names and games.",
    fields: null,
    yes: "Yes, unlist it",
  };
  ask({
    ...(code ? unlisted : published),
    send: () => send("edit_tournament", { published: Boolean(code) }),
  });
}
