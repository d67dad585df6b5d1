/** A page on the devices' port, which is the only one served over https: its code, its token, and taps on a push. */

import type { HostError, Paired } from "../generated/host";
import type { PairedPage } from "./types";

export const TOKEN = "reins.token";

const HOW = "On your computer, open Settings → Devices or run “reins pair”, and type its code here.";
export const UNPAIRED: HostError = { code: "forbidden", message: HOW };
export const REVOKED: HostError = { code: "forbidden", message: `This device has been revoked. ${HOW}` };
export const OFFERED: HostError = { code: "forbidden", message: "The code from your computer is filled in." };

export const NO_SOCKET: HostError = {
  code: "system",
  message:
    "Reins is there, but no WebSocket opens. A proxy has to pass WebSockets on, and an iPhone may refuse them under a certificate that it does not trust.",
};

const UNREACHABLE: HostError = {
  code: "disconnected",
  message: "Reins does not answer. It stops listening when a code expires, so make a new one and try again.",
};

/** Takes a value out of the address bar, where it would reach history and screenshots. */
export function takeFromLink(name: string) {
  const value = new URLSearchParams(location.hash.slice(1)).get(name);
  if (value !== null) history.replaceState(null, "", location.pathname);
  return value ?? undefined;
}

export function pairedPage(): PairedPage {
  let tapped = takeFromLink("inbox") !== undefined;
  // A new link over this page changes only its hash, which loads nothing by itself.
  addEventListener("hashchange", () => location.hash.startsWith("#pair=") && location.reload());
  return {
    code: takeFromLink("pair"),
    async pair(request) {
      const body = JSON.stringify({ ...request, replaces: localStorage.getItem(TOKEN) ?? undefined });
      const response = await fetch("/pair", { method: "POST", body }).catch(() => null);
      const answer: Paired | HostError = (await response?.json().catch(() => null)) ?? UNREACHABLE;
      if (!("token" in answer)) throw answer;
      localStorage.setItem(TOKEN, answer.token);
      location.reload();
    },
    onTap(open) {
      if (tapped) open();
      tapped = false;
      navigator.serviceWorker?.addEventListener("message", open);
      return () => navigator.serviceWorker?.removeEventListener("message", open);
    },
  };
}
