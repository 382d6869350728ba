// This server's address as other devices must type it, and QR codes for links to it.

import { h, svg } from "../dom.js";
import { viewer } from "../net/viewer.js";

const QUIET_ZONE = 4;
const FRESH_MS = 10_000; // a laptop may change networks while its projector is open
const codes = new Map();
let known = { until: 0 };

const isLoopback = (origin) =>
  /^\w+:\/\/(localhost|127\.[\d.]+|0\.0\.0\.0|\[::1?\])(:\d+)?$/.test(origin);

/** The host's own browser often says `localhost`, which on a phone means the phone. Or it uses
 * https with the certificate that the server made, of which a phone would warn. */
export async function publicOrigin() {
  if (Date.now() > known.until)
    known = { ...(await viewer.ask("get_address")), until: Date.now() + FRESH_MS };
  const { public_url, network_url } = known;
  const direct = network_url && new URL(network_url);
  if (public_url || !direct) return public_url || location.origin;
  if (isLoopback(location.origin)) return network_url;
  return direct.port === location.port ? `${direct.protocol}//${location.host}` : location.origin;
}

/** A warning, if no other device can use `origin`. */
export const localWarning = (origin) =>
  isLoopback(origin) &&
  h("p.problem", "Only this machine can join. For others, start the server with --host 0.0.0.0.");

export async function qrCode(text) {
  if (!codes.has(text)) codes.set(text, (await viewer.ask("get_qr_code", { text })).rows);
  const rows = codes.get(text);
  const size = rows.length + 2 * QUIET_ZONE;
  const runs = rows.flatMap((row, y) =>
    [...row.matchAll(/1+/g)].map(
      ({ 0: { length }, index }) => `M${index} ${y}h${length}v1h-${length}z`,
    ),
  );
  return svg(
    "svg.qr",
    {
      viewBox: `-${QUIET_ZONE} -${QUIET_ZONE} ${size} ${size}`,
      role: "img",
      "aria-label": "QR code",
    },
    svg("path", { d: runs.join("") }),
  );
}
