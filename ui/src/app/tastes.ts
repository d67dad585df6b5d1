/** How this device likes things. All of its windows share these, and follow a change at once. */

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

export interface Tastes {
  theme: Theme;
  terminalTheme: TerminalTheme;
  fontSize: number;
  keys: Remapped;
}

function read({ get }: Preferences): Tastes {
  const [theme, terminalTheme = "", keys] = [get("theme"), get("terminalTheme"), parseSaved(get("keys"))];
  const size = Number(get("fontSize")) || FONT_SIZES.usual;
  return {
    theme: theme === "light" || theme === "dark" ? theme : "system",
    terminalTheme: Object.hasOwn(TERMINAL_THEMES, terminalTheme) ? (terminalTheme as TerminalTheme) : "app",
    fontSize: Math.min(Math.max(size, FONT_SIZES.least), FONT_SIZES.most),
    keys: Object.fromEntries(
      Object.entries(isRecord(keys) ? keys : {}).filter(([, chord]) => typeof chord === "string"),
    ),
  };
}

export function createTastes(preferences: Preferences) {
  const tastes = createStore(() => read(preferences));
  const refresh = () => tastes.setState(read(preferences));
  preferences.watch(refresh);
  function prefer<Name extends keyof Tastes>(name: Name, value: Tastes[Name]) {
    preferences.set(name, typeof value === "string" ? value : JSON.stringify(value));
    refresh();
  }
  return { tastes, prefer };
}
