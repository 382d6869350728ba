// Cards to print and cut: each has one person's private link, and its QR code.

import { fill, h } from "../dom.js";
import { count } from "../format.js";
import { nameOf } from "../names.js";
import { TournamentFeed } from "../net/tournament-feed.js";
import { localWarning, publicOrigin, qrCode } from "../parts/join-address.js";
import { titleOf } from "../parts/tournament-facts.js";
import { button, empty, toast } from "../parts/widgets.js";
import { paths } from "../router.js";
import { pollPage } from "../views/missing.js";
import { host } from "./connection.js";
import { ask } from "./dialogs.js";
import { issuedTo, keepIssued, rosterRows } from "./issued.js";

export function cardsView(signal, name) {
  const feed = new TournamentFeed(name);
  const [heading, lacking, cards] = [h("header.heading"), h("div"), h("div.entry-cards")];
  const file = h("input", { type: "file", accept: ".csv", hidden: true });
  file.onchange = async () => {
    const rows = [
      ...(await file.files[0].text()).matchAll(/^"?'?([\w.-]+)"?[,;\t]"?(t[0-9a-f]+)\b/gm),
    ];
    keepIssued(rows.map(([, name, token]) => ({ name, token })));
    toast(`The file has ${count(rows.length, "token")}.`);
    file.value = "";
  };

  const page = h("div.stack", heading, lacking, cards, file);
  return pollPage(signal, 1000, page, "There is no such tournament on this server.", async () => {
    await feed.refresh();
    const { info, standings } = feed;
    const active = standings.filter(({ status, yardstick }) => status === "active" && !yardstick);
    // A paired phone may not read the roster, and has only the tokens of those whom it added.
    const people = host.welcome.paired
      ? active.map(({ name }) => ({ name, token: issuedTo(name) }))
      : await rosterRows(info);
    const address = (await publicOrigin()) + paths.tournament(info.name);
    const drawn = [];
    for (const one of people.filter(({ token }) => token))
      drawn.push(await card(info, one, address));
    fill(
      heading,
      h(
        "div.titles",
        h("h1", "Entrants' cards"),
        h("p", "Whoever has a card can play as its entrant."),
        localWarning(new URL(address).origin),
      ),
      h(
        "div.actions",
        h("a.button", { href: paths.hostEvent(info.name) }, "Back to the tournament"),
        drawn.length > 0 && button("Print", () => print(), "primary"),
      ),
    );
    const online = new Set(active.filter((row) => row.online).map(({ name }) => name));
    const without = people.filter((one) => !one.token && (one.member || !online.has(one.name)));
    fill(lacking, without.length > 0 && lackingNotice(without, file));
    fill(
      cards,
      drawn.length || without.length ? drawn : empty("Those whom you add get a card here."),
    );
  });
}

async function card(info, { name, token, member }, address) {
  return h(
    "article.entry-card",
    { "data-key": token },
    await qrCode(`${address}#token=${token}`),
    h(
      "div",
      h("small", titleOf(info)),
      h("h2", member ? h("bdi", member) : nameOf(name)),
      member && h("small", nameOf(name)),
      h("p", "Scan the code, or go to ", h("b", address), " and give this token:"),
      h("code", token),
    ),
  );
}

function lackingNotice(people, file) {
  const names = people.map(({ name, member }) => member || nameOf(name));
  const waiting = people.map(({ name, member_id }) => member_id || name);
  const renew = () =>
    ask({
      title: `Make ${count(names.length, "new token")}?`,
      words: `The present tokens of ${names.join(", ")} stop working, in every tournament.`,
      yes: "Yes, make them",
      async send() {
        // After a refusal, a second try goes on with those who are left.
        for (; waiting.length; waiting.shift())
          keepIssued((await host.ask("reset_token", { name: waiting[0] })).tokens);
      },
    });
  return h(
    "section.card.toolbar",
    h("p", `This browser has no token for ${count(names.length, "absent player")}.`),
    button("Open a file of tokens", () => file.click()),
    !host.welcome.helps && button("Make new tokens", renew),
  );
}
