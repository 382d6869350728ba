// A private room: its link is how two friends meet.

import { h } from "../dom.js";
import { termsText } from "../format.js";
import { listen } from "../lifetime.js";
import { seat } from "../net/seat.js";
import { nameField, sitDown } from "../parts/account.js";
import { button, copyField, form } from "../parts/widgets.js";
import { go, setTitle } from "../router.js";

export function roomView(signal, room) {
  const [waitingCard, invitationCard] = [h("section.card.centred"), invitation(room)];
  const page = h("div.page.narrow");
  const draw = () => {
    const wanted = seat.seeking?.room === room ? waitingCard : invitationCard;
    if (wanted.parentNode === page) return;
    if (wanted === waitingCard) waitingCard.replaceChildren(...waiting(seat.seeking));
    page.replaceChildren(wanted);
  };
  setTitle("A game with a friend");
  listen(signal, seat, "change", draw);
  draw();
  return page;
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

function invitation(room) {
  const join = async (fields) => {
    await sitDown(fields);
    await seat.seek({ room });
  };
  return h(
    "section.card.centred",
    h("h1", "A friend invites you to play"),
    h("p", "New to the game? ", h("a", { href: "/rules" }, "The rules take a minute.")),
    form(join, nameField(), h("button.primary.large", "Join the game")),
  );
}
