/** Tells the person of a request that they are not looking at. The host lets only one window do so. */

import { useEffect, useEffectEvent } from "react";
import { useReins, type Reins } from "../app/context";
import { describeRequest } from "../chat/requests/describe";
import { alertHere, prepareAlerts } from "../devices/alert";
import { reportPresence } from "../devices/presence";
import { getsPush, pushes, subscribe } from "../devices/push";
import type { InboxItem } from "../generated/host";
import { shortPath } from "../kit/paths";
import { spellOut } from "../kit/Visible";
import type { Platform } from "../platform/types";
import { titleOf } from "../session/describe";
import { useGoToRequest } from "./hooks";
import { isInView, keyOf } from "./store";

/** Time for a window that has the request in view to claim it first, and so keep the others quiet. */
const HEAD_START_MS = 500;
const LONGEST_TEXT = 200;

export const NOTIFY = "notify";

export const notifies = ({ notifier, preferences }: Platform) =>
  notifier?.permission() === "granted" && preferences.get(NOTIFY) !== "false";

const brief = (text: string) =>
  spellOut(text.length > LONGEST_TEXT ? `${text.slice(0, LONGEST_TEXT)}…` : text).toWellFormed();

function word({ app, host }: Reins, item: InboxItem) {
  const { sessions = [], agents = [] } = app.getState() ?? {};
  const session = sessions.find(({ id }) => id === item.session);
  const agent = agents.find(({ info }) => info.id === session?.agent)?.info.name ?? "An agent";
  const { question, subject } = describeRequest(item.request, (path) =>
    shortPath(path, session?.folder ?? "", host.link.getState().info?.home),
  );
  return {
    title: brief(session ? `${agent} needs you: ${titleOf(session)}` : `${agent} needs you`),
    body: brief(`${question}\n${subject}`.trim()),
  };
}

/** Returns a function to call once the request has ended. */
function announce(reins: Reins, item: InboxItem, onClick: () => void) {
  const { host, platform, inbox } = reins;
  const { session, position } = item;
  const claim = () => host.call("claim_notification", { session, position }).catch(() => false);
  const looking = () => document.hasFocus() && isInView(inbox.getState(), session);
  let ended = false;
  let takeBack: (() => void) | undefined;

  async function notify() {
    if (ended || !notifies(platform) || !(await claim()) || ended || looking()) return;
    const { title, body } = word(reins, item);
    takeBack = platform.notifier?.show(title, body, onClick);
  }

  // A phone alerts even when it shows the request, since nobody may be looking at it.
  if (platform.paired) {
    if (!getsPush(reins) && platform.preferences.get(NOTIFY) !== "false") alertHere().catch(console.warn);
  } else if (looking()) void claim();
  else setTimeout(() => notify().catch(console.warn), HEAD_START_MS);
  return () => {
    ended = true;
    takeBack?.();
  };
}

export function useNotifications() {
  const reins = useReins();
  const goTo = useEffectEvent(useGoToRequest());
  useEffect(() => {
    const { paired } = reins.platform;
    if (!paired) return reportPresence(reins.host);
    if (pushes(reins)) subscribe(reins).catch(console.warn);
    const stops = [prepareAlerts(), paired.onTap(() => reins.show({ type: "inbox" }))];
    return () => stops.forEach((stop) => stop());
  }, [reins]);
  useEffect(() => {
    const announced = new Map<string, () => void>();
    return reins.inbox.subscribe(({ items }, { items: before }) => {
      // What was already waiting when the window opened is no news.
      if (!items || !before || items === before) return;
      const [open, known] = [new Set(items.map(keyOf)), new Set(before.map(keyOf))];
      for (const item of items.filter((item) => !known.has(keyOf(item)))) {
        const end = announce(reins, item, () => goTo(item));
        announced.set(keyOf(item), end);
      }
      for (const [key, end] of announced) {
        if (!open.has(key) && announced.delete(key)) end();
      }
    });
  }, [reins]);
}
