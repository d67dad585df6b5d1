/**
 * This device's theme, font size and keyboard shortcuts. All of its windows share them, and follow a change at
 * once.
 */

import { createStore } from "zustand";
import type { Preferences } from "../platform/types";
import type { Remapped } from "./commands";
import { isRecord, parseSaved } from "./saved";

export const TERMINAL_THEMES = {
  app: "Same as the app",
  light: "Light",
  paper: "Paper",
  dark: "Dark",
  midnight: "Midnight",
};
export const FONT_SIZES = { least: 8, usual: 13, most: 32 };

export type Theme = "system" | "light" | "dark";
export type TerminalTheme = keyof typeof TERMINAL_THEMES;

export interface LocalSettings {
  theme: Theme;
  terminalTheme: TerminalTheme;
  fontSize: number;
  keys: Remapped;
}

function read({ get }: Preferences): LocalSettings {
  const [theme, terminalTheme = "", keys] = [get("theme"), get("terminalTheme"), parseSaved(get("keys"))];
  const size = Number(get("fontSize")) || FONT_SIZES.usual;
  return {
    theme: theme === "light" || theme === "dark" ? theme : "system",
    terminalTheme: Object.hasOwn(TERMINAL_THEMES, terminalTheme) ? (terminalTheme as TerminalTheme) : "app",
    fontSize: Math.min(Math.max(size, FONT_SIZES.least), FONT_SIZES.most),
    keys: Object.fromEntries(
      Object.entries(isRecord(keys) ? keys : {}).filter(([, shortcut]) => typeof shortcut === "string"),
    ),
  };
}

export function createLocalSettings(preferences: Preferences) {
  const localSettings = createStore(() => read(preferences));
  const refresh = () => localSettings.setState(read(preferences));
  preferences.watch(refresh);
  function setLocalSetting<Name extends keyof LocalSettings>(name: Name, value: LocalSettings[Name]) {
    preferences.set(name, typeof value === "string" ? value : JSON.stringify(value));
    refresh();
  }
  return { localSettings, setLocalSetting };
}
