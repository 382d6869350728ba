// Correcting a result and undoing an action. The server first says what would follow from either.

import { h } from "../dom.js";
import { button, form, openDialog } from "../parts/widgets.js";
import { host } from "./connection.js";

/**
 * @param {string} title
 * @param {{summary: string, effects: string[]}} consequences
 * @param {string} yes
 * @param {() => Promise<unknown>} send
 */
function confirm(title, { summary, effects }, yes, send) {
  const lines = effects.length ? effects : ["Nothing else changes."];
  const dialog = openDialog(
    title,
    form(
      async () => {
        await send();
        dialog.close();
      },
      h("p", h("b", summary)),
      h(
        "ul.effects",
        lines.map((line) => h("li", line)),
      ),
      h(
        "div.actions",
        button("Go back", () => dialog.close()),
        h("button.primary", yes),
      ),
    ),
  );
}

/**
 * @param {object} ruling The fields of `preview_correction`.
 * @param {string | null} note
 * @param {() => void} redraw
 */
export async function askToCorrect(ruling, note, redraw) {
  const consequences = await host.ask("preview_correction", ruling);
  confirm("Correct the result?", consequences, "Yes, correct it", async () => {
    await host.ask("correct_result", { ...ruling, note });
    redraw();
  });
}

/**
 * @param {{name: string}} info
 * @param {number | null} number Of a line of the record, or null for the latest action.
 * @param {() => void} redraw
 */
export async function askToUndo({ name: tournament }, number, redraw) {
  const consequences = await host.ask("preview_undo", { tournament, action: number });
  confirm("Undo this?", consequences, "Yes, undo it", async () => {
    await host.ask("undo_action", { tournament, action: consequences.action });
    redraw();
  });
}
