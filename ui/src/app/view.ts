/** What this window shows. The screen and theme are remembered as preferences. */

import { createStore } from "zustand";
import type { Surface } from "../generated/host";
import { toHostError } from "../host/errors";
import type { Preferences } from "../platform/types";

export type SessionKind = Surface | "shell";
export type SettingsPage = "agents" | "rules" | "chat" | "projects" | "actions" | "general";
export type Theme = "system" | "light" | "dark";

export type Screen =
  | { type: "start"; kind: SessionKind; folder?: string }
  | { type: "session"; id: string }
  | { type: "inbox" }
  | { type: "log" }
  | { type: "settings"; page: SettingsPage };

export const NEW_CHAT: Screen = { type: "start", kind: "chat" };

export interface View {
  screen: Screen;
  /** In one column, the list of sessions covers the screen. */
  listOpen: boolean;
  shortcutsOpen: boolean;
  theme: Theme;
  /** The last thing that went wrong with no place of its own to say so. */
  problem?: string;
  show(screen: Screen): void;
  setTheme(theme: Theme): void;
  report(thrown: unknown): void;
}

function savedScreen(preferences: Preferences): Screen {
  try {
    const screen: Screen = JSON.parse(preferences.get("screen") ?? "");
    return ["session", "settings", "inbox", "log"].includes(screen.type) ? screen : NEW_CHAT;
  } catch {
    return NEW_CHAT;
  }
}

export function createView(preferences: Preferences) {
  const theme = preferences.get("theme");
  return createStore<View>((set) => ({
    screen: savedScreen(preferences),
    listOpen: false,
    shortcutsOpen: false,
    theme: theme === "light" || theme === "dark" ? theme : "system",
    show(screen) {
      set({ screen, listOpen: false, problem: undefined });
      preferences.set("screen", JSON.stringify(screen));
    },
    setTheme(theme) {
      set({ theme });
      preferences.set("theme", theme);
    },
    report: (thrown) => set({ problem: toHostError(thrown).message }),
  }));
}
