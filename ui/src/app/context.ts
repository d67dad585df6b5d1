/** All that the views of one host share, handed down through React. */

import { createContext, use } from "react";
import { createStore, useStore } from "zustand";
import { Drafts } from "../chat/composer/drafts";
import type { AppEvent, AppState } from "../generated/host";
import { Connection, type Link } from "../host/connection";
import { createInbox } from "../inbox/store";
import { createPerformer } from "../pending/jobs";
import { Kept } from "../pending/kept";
import { createOutbox } from "../pending/outbox";
import { createWork } from "../pending/work";
import type { CommandName, Params, Platform } from "../platform/types";
import type { CommandId } from "./commands";
import { applyAppEvent } from "./state";
import { createLocalSettings, type LocalSettings } from "./localSettings";
import { createView, type View } from "./view";

/** What belongs to the window, whichever host it shows. */
type WindowServices = ReturnType<typeof createLocalSettings> & { handlers: Map<CommandId, () => void> };

export function createReins(
  platform: Platform,
  { localSettings, setLocalSetting, handlers }: WindowServices = {
    ...createLocalSettings(platform.preferences),
    handlers: new Map(),
  },
) {
  const host = new Connection(platform.transport);
  const app = createStore<AppState | null>(() => null);
  const view = createView(platform.layout, app);
  const { show, report } = view.getState();

  function apply(event: AppEvent) {
    app.setState(
      (state) => (event.type === "snapshot" ? event.state : state && applyAppEvent(state, event)),
      true,
    );
  }
  host.watch({ open: (stream) => host.call("watch_app", { stream }), event: apply, failed: report });

  /** Calls the host for its effect, and tells the person if that fails. Resolves to whether it worked. */
  async function run<Name extends CommandName>(command: Name, params: Params<Name>) {
    try {
      await host.call(command, params);
      return true;
    } catch (thrown) {
      report(thrown);
      return false;
    }
  }

  /** The reply can arrive before the event that lists the session. */
  async function createSession(params: Params<"create_session">) {
    const session = await host.call("create_session", params);
    if (!app.getState()?.sessions.some(({ id }) => id === session.id)) apply({ type: "session", session });
    return session;
  }

  /** Agents write these links, so only web and mail addresses are opened. */
  function openLink(url: string) {
    if (isOpenable(url)) platform.openLink(url).catch(report);
  }

  const kept = new Kept(platform.preferences);
  const work = createWork(kept);
  const drafts = new Drafts(host, kept);
  const outbox = createOutbox(host, kept, work, createPerformer({ host, kept, drafts, app, apply, show }));
  const inbox = createInbox(host, kept);
  const perform = (command: CommandId) => handlers.get(command)?.();
  return {
    /** Absent for the window's own host. */
    name: platform.remote?.name,
    platform,
    host,
    app,
    view,
    localSettings,
    kept,
    held: new Kept(),
    work,
    outbox,
    drafts,
    inbox,
    handlers,
    apply,
    run,
    createSession,
    show,
    report,
    openLink,
    setLocalSetting,
    perform,
  };
}

export const isOpenable = (url: string) => /^(https?:\/\/|mailto:)/i.test(url);

export type Reins = ReturnType<typeof createReins>;
export const ReinsContext = createContext<Reins | null>(null);

export function useReins(): Reins {
  const reins = use(ReinsContext);
  if (!reins) throw new Error("This view is outside ReinsContext.");
  return reins;
}

/** For views that are drawn only after the host's first snapshot. */
export function useApp<Value>(select: (state: AppState) => Value): Value {
  return useStore(useReins().app, (state) => {
    if (!state) throw new Error("This view was drawn before the host's state arrived.");
    return select(state);
  });
}

export const useView = <Value>(select: (view: View) => Value) => useStore(useReins().view, select);
export const useLocalSettings = <Value>(select: (localSettings: LocalSettings) => Value) =>
  useStore(useReins().localSettings, select);
export const useLink = <Value>(select: (link: Link) => Value) => useStore(useReins().host.link, select);
