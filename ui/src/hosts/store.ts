/** The hosts of one window: its own, and those that it reaches over SSH. Each has a `Reins` of its own. */

import { createStore } from "zustand";
import { createReins, type Reins } from "../app/context";
import { isRecord, parseSaved } from "../app/saved";
import { windowWide } from "../app/view";
import type { InboxItem, Session } from "../generated/host";
import type { Platform, RemoteHost } from "../platform/types";
import { shareTerminalColours } from "../terminal/colours";
import { platformFor } from "./platform";
import { isReadyToReview } from "../session/describe";

export interface HostRequest {
  reins: Reins;
  item: InboxItem;
}

export interface Hosts {
  own: Reins;
  /** The window's own comes first. */
  all: Reins[];
  /** The one whose screen is shown. */
  active: Reins;
  /** The requests of all of them, oldest first. */
  waiting: HostRequest[];
  /** The sessions that are ready to review, newest first. */
  ready: { reins: Reins; session: Session }[];
}

/** Starts connecting to each. None of them waits for another. */
export function createHosts(platform: Platform) {
  const parsed = parseSaved(platform.layout.read());
  const saved = isRecord(parsed) ? parsed : {};
  const save = (change: unknown) => platform.layout.write(JSON.stringify(Object.assign(saved, change)));

  const own = createReins({
    ...platform,
    layout: { read: platform.layout.read, write: (text) => save(parseSaved(text)) },
  });
  const hosts = createStore<Hosts>(() => ({ own, all: [own], active: own, waiting: [], ready: [] }));

  function gather() {
    const waiting = hosts
      .getState()
      .all.flatMap((reins) => (reins.inbox.getState().items ?? []).map((item) => ({ reins, item })));
    hosts.setState({ waiting: waiting.sort((a, b) => a.item.asked - b.item.asked) });
  }

  function gatherReady() {
    const { all, ready: before } = hosts.getState();
    const ready = all.flatMap((reins) => {
      const { sessions = [], tasks = [] } = reins.app.getState() ?? {};
      const isRemoved = (id: string | null) => tasks.some((it) => it.id === id && it.state === "removed");
      return sessions
        .filter((it) => isReadyToReview(it) && !isRemoved(it.task))
        .map((session) => ({ reins, session }));
    });
    ready.sort((a, b) => b.session.updated - a.session.updated);
    if (ready.length !== before.length || ready.some(({ session }, at) => session !== before[at]?.session))
      hosts.setState({ ready });
  }

  function join(reins: Reins) {
    reins.app.subscribe(gatherReady);
    reins.inbox.subscribe((now, before) => now.items !== before.items && gather());
    reins.view.subscribe((now, before) => {
      const { all } = hosts.getState();
      if (!all.includes(reins)) return;
      if (now.shown !== before.shown) hosts.setState({ active: reins });
      const wide = JSON.stringify(windowWide(now));
      for (const { view } of all) {
        if (JSON.stringify(windowWide(view.getState())) !== wide) view.setState(windowWide(now));
      }
    });
    shareTerminalColours(reins);
    void reins.host.connect();
    return reins;
  }

  function reach(remote: RemoteHost) {
    const key = `host ${remote.name}`;
    const layout = { read: () => String(saved[key]), write: (text: string) => save({ [key]: text }) };
    const reins = createReins(platformFor(platform, remote, layout), own);
    reins.view.setState(windowWide(own.view.getState()));
    return join(reins);
  }

  function follow(remotes: RemoteHost[]) {
    const before = hosts.getState();
    const kept = (remote: RemoteHost) => before.all.find(({ platform }) => platform.remote === remote);
    const all = [own, ...remotes.map((remote) => kept(remote) ?? reach(remote))];
    hosts.setState({ all, active: all.includes(before.active) ? before.active : own });
    gather();
    gatherReady();
  }

  join(own);
  platform.hosts?.follow(follow);
  hosts.subscribe(({ active }, before) => active !== before.active && save({ host: active.name }));
  const last = hosts.getState().all.find(({ name }) => name === saved.host) ?? own;
  hosts.setState({ active: last });
  // The inbox covers all hosts, so it opens on the window's own without waiting for a remote one.
  if (last !== own && last.view.getState().screen.type === "inbox") own.show({ type: "inbox" });
  return hosts;
}
