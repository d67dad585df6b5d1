/** Tells the host that someone is at this machine, so that their phone stays quiet. */

import type { Connection } from "../host/connection";
import { can } from "../host/useCan";

/** Well within the minute for which the host believes it. */
const REPEAT_MS = 10_000;

/** Returns a function that stops it. */
export function reportPresence(host: Connection) {
  let said = -Infinity;
  function report(presence: { present: boolean }) {
    if (!can(host.link.getState(), "report_presence")) return;
    said = presence.present ? Date.now() : -Infinity;
    // At worst a push comes early.
    host.call("report_presence", presence).catch(() => undefined);
  }
  const stop = new AbortController();
  const { signal } = stop;
  const used = () => Date.now() - said > REPEAT_MS && document.hasFocus() && report({ present: true });
  for (const type of ["keydown", "pointerdown", "pointermove", "wheel"]) {
    addEventListener(type, used, { signal, capture: true, passive: true });
  }
  for (const type of ["blur", "pagehide"])
    addEventListener(type, () => report({ present: false }), { signal });
  return () => stop.abort();
}
