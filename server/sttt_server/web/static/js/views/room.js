// A private room. Its link is how two friends meet, and from then on it leads to their game.

import { h } from "../dom.js";
import { termsText } from "../format.js";
import { otherSide } from "../game/rules.js";
import { listen, poll } from "../lifetime.js";
import { nameOf } from "../names.js";
import { identity } from "../net/identity.js";
import { rememberCode, withCode } from "../net/keys.js";
import { seat } from "../net/seat.js";
import { viewer } from "../net/viewer.js";
import { newNameField, connectToPlay } from "../parts/account.js";
import { linkedRoom } from "../parts/room-link.js";
import { withSignIn } from "../parts/way-back.js";
import { button, copyField, form } from "../parts/widgets.js";
import { go, paths, setTitle } from "../router.js";

export function roomView(signal, room) {
  const page = h("div.page.narrow");
  const linked = linkedRoom();
  /** Who waits there now, as `{by, terms}`; null for nobody, and undefined until that is known. */
  let present;
  let [shown, asGuest] = [null, false];

  // Drawn afresh only on a change, which keeps what is being typed.
  function draw() {
    const who = asGuest ? null : identity();
    const isWaiting = seat.seeking?.room === room;
    const state = JSON.stringify([isWaiting, isWaiting || [present, who?.name, who?.registered]]);
    if (state === shown || (!isWaiting && present === undefined)) return;
    const typed = page.querySelector("[name=name]");
    shown = state;
    const content = isWaiting ? waiting(seat.seeking) : invitation(who);
    page.replaceChildren(h("section.card.centred", content));
    if (typed) page.querySelector("[name=name]")?.replaceWith(typed);
  }

  function invitation(who) {
    const { by, terms } = present ?? linked;
    const own = Boolean(by) && by === who?.name;
    const side = terms.side && (own ? terms.side : otherSide(terms.side));
    const needsAccount = terms.rated && !who?.registered;
    const seek = () => seat.seek({ ...terms, side, room });
    const join = async (fields) => {
      await connectToPlay(fields);
      if (terms.rated && !identity().registered) await seat.register();
      await seek();
    };
    const action = needsAccount ? "Make an account and join" : "Join the game";
    const invites = who && linked.by === who.name ? "is waiting for you" : "invites you to play";
    const secondPlayer = () => {
      asGuest = true;
      draw();
    };
    return [
      h("h1", own ? "Your invitation" : `${by ? nameOf(by) : "A friend"} ${invites}`),
      h(
        "p",
        (terms.clock || terms.rules || terms.rated) && [h("b", termsText(terms)), h("br")],
        side && `You play ${side.toUpperCase()}. `,
        `The server is ${location.host}.`,
      ),
      !present && h("small", "Nobody is waiting in the room just now."),
      own && present && h("small", "You are waiting in another tab or program."),
      needsAccount && h("small", "A rated game needs an account, which is only a name."),
      form(join, !who && newNameField(), h("button.primary.large", own ? "Wait here" : action)),
      needsAccount && button("I have an account", () => withSignIn("Sign in", seek), "quiet"),
      own && button("Join as a second player", secondPlayer, "quiet"),
      !own && h("p", "New to the game? ", h("a", { href: "/rules" }, "The rules take a minute.")),
    ];
  }

  setTitle("A game with a friend");
  listen(signal, seat, "change", draw);
  rememberCode(room);
  poll(signal, 2000, async () => {
    if (seat.seeking?.room !== room) {
      const { by, game, clock, rules, side, rated } = await lookInto(room);
      if (game && !by && !signal.aborted)
        return go(withCode(paths.game(game), room), { replace: true });
      present = by ? { by, terms: { clock, rules, side, rated } } : null;
    }
    draw();
  });
  return page;
}

async function lookInto(room) {
  try {
    return await viewer.ask("get_room", { room, with_game: true });
  } catch (refusal) {
    if (refusal.code === "offline") throw refusal;
    return {};
  }
}

function waiting(terms) {
  const leave = () => {
    seat.cancelSeek();
    go("/");
  };
  return [
    h("span.spinner"),
    h("h1", "Waiting for your friend"),
    h("p", "Send this link. The game starts when your friend joins."),
    copyField("The room's link", location.href),
    h("small", terms.rated ? "Anybody can watch a rated game." : "Only those who have it can watch."),
    h(
      "small",
      terms.clock && `${termsText(terms)}. `,
      "From a terminal, the room's code is ",
      h("code", terms.room),
      ".",
    ),
    button("Cancel", leave, "quiet"),
  ];
}
