/** What this window shows of one host. Its screen, tabs and sizes come back when it is opened again. */

import { createStore, type StoreApi } from "zustand";
import type { AppState, ReviewScope, Session, Surface } from "../generated/host";
import { toHostError } from "../host/errors";
import type { Platform } from "../platform/types";
import {
  focusedPane,
  isLayout,
  isTool,
  keepTabs,
  openTab,
  withTabs,
  type FilePlace,
  type Layout,
  type Tool,
} from "./layout";
import { isNarrow } from "./media";
import { isRecord, parseSaved } from "./saved";

export type SessionKind = Surface | "shell";
export type SettingsPage =
  | "agents"
  | "rules"
  | "chat"
  | "projects"
  | "usage"
  | "actions"
  | "general"
  | "keyboard"
  | "hosts"
  | "devices";

/** A space is what has tabs: a task, by its id, or a project's own folder, by its path. */
export const spaceOf = ({ task, project }: Session) => task ?? project;

export type Screen =
  | { type: "start"; kind: SessionKind; folder?: string }
  | { type: "space"; id: string }
  | { type: "inbox" }
  | { type: "log" }
  | { type: "settings"; page: SettingsPage };

/** A screen, or a tab with what to go to in it. */
export type Destination =
  | Screen
  | { type: "session"; id: string; position?: number }
  | { type: "review"; space: string; scope?: ReviewScope }
  | { type: "files"; space: string; file?: FilePlace };

export const NEW_CHAT: Screen = { type: "start", kind: "chat" };

interface SavedView {
  screen: Screen;
  layouts: Record<string, Layout>;
  sidebarHidden: boolean;
  sidebarWidth: number;
  changesWidth: number;
}

export interface View extends SavedView {
  /** In one column, the list of sessions, the changes or a tool can cover the screen. */
  cover?: "list" | "changes" | Tool;
  dialog?:
    | { type: "palette" | "shortcuts" }
    | { type: "search"; query: string }
    | { type: "past"; folder: string }
    | { type: "file"; space: string; folder: string };
  /** Goes up whenever the person asks for a tab or pane, which then takes the keyboard. */
  focusRequests: number;
  /** Goes up whenever a screen is shown, which brings this host to the front. */
  shown: number;
  /** The search hit that a chat has yet to scroll to. */
  searchTarget?: { session: string; position: number };
  /** The field of the search in files has yet to take the keyboard. */
  searchingFiles?: boolean;
  /** The last error that no view could show, for a toast. */
  problem?: string;
  show(destination: Destination): void;
  /** Changes a space's layout. With `focus`, the pane in focus takes the keyboard. */
  arrange(space: string, change: (layout: Layout) => Layout, options?: { focus: boolean }): void;
  report(thrown: unknown): void;
}

/** The part that is the same in every host's view. */
export function windowWide({ sidebarHidden, sidebarWidth, changesWidth, cover, dialog, problem }: View) {
  return { sidebarHidden, sidebarWidth, changesWidth, cover, dialog, problem };
}

function restore(text: string | undefined): SavedView {
  const parsed = parseSaved(text);
  const { screen, layouts, sidebarHidden, sidebarWidth, changesWidth } = isRecord(parsed) ? parsed : {};
  const known = isRecord(screen) && ["space", "settings", "inbox", "log"].includes(String(screen.type));
  const entries = Object.entries(isRecord(layouts) ? layouts : {});
  return {
    screen: known ? (screen as Screen) : NEW_CHAT,
    layouts: Object.fromEntries(entries.flatMap(([id, layout]) => (isLayout(layout) ? [[id, layout]] : []))),
    sidebarHidden: sidebarHidden === true,
    sidebarWidth: Number(sidebarWidth) || 272,
    changesWidth: Number(changesWidth) || 400,
  };
}

export function createView(saved: Platform["layout"], app: StoreApi<AppState | null>) {
  /** A session whose event has not arrived yet. */
  let awaited: Destination | undefined;

  /** A task opens with a tab for each of its sessions. */
  function firstLayout(space: string) {
    const sessions = app.getState()?.sessions.filter(({ task }) => task === space) ?? [];
    return withTabs(sessions.map(({ id }) => id).reverse());
  }

  const view = createStore<View>((set, get) => ({
    ...restore(saved.read()),
    focusRequests: 0,
    shown: 0,
    show(to) {
      const session = to.type === "session" && app.getState()?.sessions.find(({ id }) => id === to.id);
      awaited = session === undefined ? to : undefined;
      const tidy = { cover: undefined, dialog: undefined, problem: undefined, shown: get().shown + 1 };
      if (to.type === "review" || to.type === "files") {
        const { type, space, ...shown } = to;
        const cover = isNarrow() ? type : undefined;
        get().arrange(space, (layout) => ({ ...(cover ? layout : openTab(layout, type)), ...shown }), {
          focus: true,
        });
        set({ ...tidy, cover, screen: { type: "space", id: space } });
      } else if (to.type !== "session") {
        if (to.type === "space") get().arrange(to.id, (layout) => layout, { focus: true });
        set({ ...tidy, screen: to, searchTarget: undefined });
      } else if (session) {
        const searchTarget =
          to.position === undefined ? undefined : { session: to.id, position: to.position };
        get().arrange(spaceOf(session), (layout) => openTab(layout, to.id), { focus: true });
        set({ ...tidy, screen: { type: "space", id: spaceOf(session) }, searchTarget });
      }
    },
    arrange: (space, change, options) =>
      set(({ layouts, focusRequests }) => ({
        layouts: { ...layouts, [space]: change(layouts[space] ?? firstLayout(space)) },
        focusRequests: focusRequests + (options?.focus ? 1 : 0),
      })),
    report: (thrown) => set({ problem: toHostError(thrown).message }),
  }));

  let written: string | undefined;
  function save({ screen, layouts, sidebarHidden, sidebarWidth, changesWidth }: View) {
    const text = JSON.stringify({
      screen,
      layouts,
      sidebarHidden,
      sidebarWidth,
      changesWidth,
    } satisfies SavedView);
    if (text !== written) saved.write((written = text));
  }
  view.subscribe(save);

  app.subscribe((state, before) => {
    if (awaited) view.getState().show(awaited);
    if (state) forgetGone(view, state, before);
  });
  return view;
}

/** Closes the tabs of sessions that are gone, and leaves a task as it is removed. */
function forgetGone(view: StoreApi<View>, state: AppState, before: AppState | null) {
  const { screen, layouts } = view.getState();
  const sessions = new Set(state.sessions.map(({ id }) => id));
  const spaces = new Set([...state.tasks.map(({ id }) => id), ...state.projects.map(({ path }) => path)]);
  if (!before || before.sessions.some(({ id }) => !sessions.has(id)) || before.tasks !== state.tasks) {
    const kept = Object.entries(layouts).filter(([space]) => spaces.has(space));
    const pruned = kept.map(([space, layout]) => [
      space,
      keepTabs(layout, (tab) => sessions.has(tab) || isTool(tab)),
    ]);
    view.setState({ layouts: Object.fromEntries(pruned) });
  }
  if (screen.type !== "space") return;
  const [was, is] = [before, state].map((state) => state?.tasks.find(({ id }) => id === screen.id));
  if (!spaces.has(screen.id) || (is?.state === "removed" && was?.state !== "removed"))
    view.setState({ screen: { type: "start", kind: "chat", folder: was?.project } });
}

export function sessionInFocus({ screen, layouts }: View) {
  const layout = screen.type === "space" ? layouts[screen.id] : undefined;
  return layout && focusedPane(layout).active;
}
