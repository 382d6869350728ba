// Pairing another device with the console, by a one-time code.

import { fill, h } from "../dom.js";
import { dateText } from "../format.js";
import { poll } from "../lifetime.js";
import { localWarning, publicOrigin, qrCode } from "../parts/join-address.js";
import { attempt, button, copyField, openDialog } from "../parts/widgets.js";
import { host } from "./connection.js";

const LIST_MS = 1500;

/** @typedef {{device: number, address: string, expires_at: number, helper: ?string}} Device */

/** For the host's or a helper's own phone. */
export const pairOwnDevice = () =>
  showCode("Open the console on another device", /** @type {any} */ (host.token));

/**
 * @param {string} name
 * @param {string} token The helper's, which has just been made.
 */
export const pairHelpersDevice = (name, token) =>
  showCode(
    `A code for ${name}`,
    token,
    h(
      "details",
      h("summary", "The helper's token"),
      h("p", "It is for the sttt commands, or for this page over https. It is shown this once."),
      copyField("Token", token),
    ),
  );

/**
 * @param {string} title
 * @param {string} token The device gets a key that stands in for this.
 * @param {Element} [more]
 */
async function showCode(title, token, more) {
  const { code } = await host.ask("create_pairing_code", { token });
  const origin = await publicOrigin();
  const link = `${origin}/host#token=${code}`;
  const list = h("div.devices");
  const dialog = openDialog(
    title,
    h(
      "div.stack",
      await qrCode(link),
      localWarning(origin),
      h("p", "Scan it, or go to ", h("b", `${origin}/host`), " and type ", h("code.pairing", code)),
      copyField("Link", link),
      h(
        "small",
        "The code works once, within 10 minutes, so keep it off the projector. The device can " +
          "then run tournaments for 12 hours, but cannot read sources, rosters' columns or backups.",
      ),
      more,
      list,
    ),
  );
  if (/** @type {any} */ (host.welcome)?.helps) return;
  const open = new AbortController();
  dialog.addEventListener("close", () => open.abort());
  poll(open.signal, LIST_MS, () => listDevices(list));
}

/** @param {Element} list */
async function listDevices(list) {
  /** @param {Device} paired */
  const line = ({ device, address, expires_at, helper }) =>
    h(
      "div.entry.wraps",
      { "data-key": device },
      h(
        "div",
        h("b", helper ? `${helper}'s device` : "Your device"),
        h("small", `${address} · until ${dateText(expires_at)}`),
      ),
      button(
        "Remove",
        attempt(() => host.ask("remove_device", { device }).then(() => listDevices(list))),
      ),
    );
  const { devices } = await host.ask("get_devices");
  fill(list, devices.length > 0 && h("h3", "Paired devices"), devices.map(line));
}
