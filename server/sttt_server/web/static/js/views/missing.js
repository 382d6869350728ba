import { h } from "../dom.js";
import { poll } from "../lifetime.js";
import { sentence } from "../parts/widgets.js";

export const missing = (words, title = "Nothing here") =>
  h(
    "div.page.narrow",
    h(
      "section.card.centred",
      h("h1", title),
      h("p", words),
      h("a.button.primary", { href: "/" }, "Go to the lobby"),
    ),
  );

/** For the server's refusal to show a private game or an unlisted event. */
export const hidden = (message) =>
  missing(
    `${sentence(message)}. If you play in it, sign in at the top of this page.`,
    "This is private",
  );

/** Polls for `page`, and shows `words` in its place for as long as its subject does not exist. */
export function pollPage(signal, ms, page, words, refresh) {
  const frame = h("div");
  const absent = missing(words);
  let closed;
  const show = (element) => element.parentNode === frame || frame.replaceChildren(element);
  poll(signal, ms, async () => {
    try {
      await refresh();
      show(page);
    } catch (error) {
      if (error.code === "forbidden") return show((closed ??= hidden(error.message)));
      if (!["not_found", "bad_message"].includes(error.code)) throw error;
      show(absent);
    }
  });
  return frame;
}
