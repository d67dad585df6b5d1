/** Tells the person of a request, or a finished turn, that they are not looking at. The host lets only one window do so. */

import { useEffect, useEffectEvent } from "react";
import { useReins, type Reins } from "../app/context";
import { describeRequest } from "../chat/requests/describe";
import { alertHere, prepareAlerts } from "../devices/alert";
import { reportPresence } from "../devices/presence";
import { getsPush, pushes, subscribe } from "../devices/push";
import type { InboxItem, Session } from "../generated/host";
import { shortPath } from "../kit/paths";
import { spellOut } from "../kit/Visible";
import type { Platform } from "../platform/types";
import { isReadyToReview, titleOf } from "../session/describe";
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

interface News {
  session: string;
  /** Of the request. Absent for the end of a turn. */
  position?: number;
  /** What the agent does, as in "needs you". */
  what: string;
  body: string;
  isInView(): boolean;
  onClick(): void;
}

const sessionOf = ({ app }: Reins, id: string) => app.getState()?.sessions.find((it) => it.id === id);

function headline(reins: Reins, news: News) {
  const session = sessionOf(reins, news.session);
  const agents = reins.app.getState()?.agents ?? [];
  const agent = agents.find(({ info }) => info.id === session?.agent)?.info.name ?? "An agent";
  return `${agent} ${news.what}${session ? `: ${titleOf(session)}` : ""}`;
}

function newsOfRequest(reins: Reins, item: InboxItem, onClick: () => void): News {
  const { session, position, request } = item;
  const { question, subject } = describeRequest(request, (path) =>
    shortPath(path, sessionOf(reins, session)?.folder ?? "", reins.host.link.getState().info?.home),
  );
  const body = `${question}\n${subject}`.trim();
  return {
    session,
    position,
    what: "needs you",
    body,
    onClick,
    isInView: () => isInView(reins.inbox.getState(), session),
  };
}

function newsOfTurn({ inbox, show }: Reins, { id, status, error }: Session): News {
  return {
    session: id,
    what: status === "failed" ? "failed" : "has finished",
    body: error?.message ?? "Ready to review.",
    isInView: () => isInView(inbox.getState(), id),
    onClick: () => show({ type: "session", id }),
  };
}

/** Returns a function to call once it is no longer news. */
function announce(reins: Reins, news: News) {
  const { host, platform } = reins;
  const { session, position } = news;
  const claim = () => host.call("claim_notification", { session, position }).catch(() => false);
  const looking = () => document.hasFocus() && news.isInView();
  let ended = false;
  let takeBack: (() => void) | undefined;

  async function notify() {
    if (ended || !notifies(platform) || !(await claim()) || ended || looking()) return;
    takeBack = platform.notifier?.show(brief(headline(reins, news)), brief(news.body), news.onClick);
  }

  if (platform.paired) {
    // A phone alerts even when it shows a request, since nobody may be looking at it.
    const isWanted = platform.preferences.get(NOTIFY) !== "false" && (position !== undefined || !looking());
    if (isWanted && !getsPush(reins)) alertHere().catch(console.warn);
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
    const requests = announcer(reins, keyOf, (item: InboxItem) =>
      newsOfRequest(reins, item, () => goTo(item)),
    );
    const turns = announcer(
      reins,
      ({ id }: Session) => id,
      (session) => newsOfTurn(reins, session),
    );
    const stops = [
      reins.inbox.subscribe(({ items }, before) => items !== before.items && requests(items, before.items)),
      reins.app.subscribe((now, before) => {
        if (now?.sessions !== before?.sessions)
          turns(now?.sessions.filter(isReadyToReview), before?.sessions.filter(isReadyToReview));
      }),
    ];
    return () => stops.forEach((stop) => stop());
  }, [reins]);
}

/** Announces each entry that joins a list, and takes that back when it leaves. */
function announcer<Entry>(reins: Reins, key: (entry: Entry) => string, news: (entry: Entry) => News) {
  const announced = new Map<string, () => void>();
  return (entries?: Entry[], before?: Entry[]) => {
    // What was already waiting when the window opened is no news.
    if (!entries || !before) return;
    const [open, known] = [new Set(entries.map(key)), new Set(before.map(key))];
    for (const entry of entries.filter((entry) => !known.has(key(entry))))
      announced.set(key(entry), announce(reins, news(entry)));
    for (const [key, end] of announced) {
      if (!open.has(key) && announced.delete(key)) end();
    }
  };
}
