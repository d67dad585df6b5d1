/** The one table of what the keyboard and the palette can do. A command is on offer while a view handles it. */

import { useEffect, useEffectEvent } from "react";
import { useReins, useLocalSettings } from "./context";
import { shortcutOf, IS_MAC, MOD, spell, terminalKeeps, type Shortcut } from "./keys";

const command = (group: string, label: string, ...keys: string[]) => ({
  group,
  label,
  keys: keys.map((key) => `${MOD}+${key}`),
});

export const COMMANDS = {
  palette: command("Go", "Command palette", "K", "Shift+P"),
  search: command("Go", "Search all chats", "Shift+F"),
  request: command("Go", "Go to the next request", "Shift+Y"),
  next: command("Go", "Next session", "Shift+]"),
  previous: command("Go", "Previous session", "Shift+["),
  inbox: command("Go", "Inbox"),
  log: command("Go", "Decisions"),
  settings: command("Go", "Settings", ","),
  help: command("Go", "Keyboard shortcuts", "/"),

  chat: command("Sessions", "New chat", "Shift+O"),
  terminal: command("Sessions", "New agent terminal", "Shift+E"),
  shell: command("Sessions", "New shell", "Shift+L"),
  project: command("Sessions", "Add a project"),
  mode: command("Sessions", "Change this session's mode", "Shift+M"),
  resume: command("Sessions", "Resume this session"),
  stop: command("Sessions", "Stop this session"),

  newTab: command("Tabs and panes", "New tab", "Shift+Enter"),
  closeTab: command("Tabs and panes", "Close tab", "Shift+X"),
  closeOthers: command("Tabs and panes", "Close other tabs"),
  nextTab: command("Tabs and panes", "Next tab", "Shift+."),
  previousTab: command("Tabs and panes", "Previous tab", "Shift+,"),
  splitRight: command("Tabs and panes", "Split right", "Shift+D"),
  splitDown: command("Tabs and panes", "Split down", "Shift+S"),
  nextPane: command("Tabs and panes", "Go to the next pane", ";"),
  moveTab: command("Tabs and panes", "Move tab to the next pane", "Shift+;"),

  review: command("Files", "Review the changes", "Shift+A"),
  goToFile: command("Files", "Go to file", "P"),
  searchFiles: command("Files", "Search in files", "Shift+H"),
  files: command("Files", "Browse the files"),

  changes: command("Window", "Show or hide changes", "."),
  sidebar: command("Window", "Show or hide the sidebar", "Shift+B"),
  window: command("Window", "New window", "Shift+N"),
  quit: command("Window", "Quit, keeping all windows", "Shift+Q"),
  theme: command("Window", "Switch between light and dark"),

  find: command("In a terminal", "Find in this terminal", IS_MAC ? "F" : "Shift+G"),
  larger: command("In a terminal", "Larger terminal text", "="),
  smaller: command("In a terminal", "Smaller terminal text", "-"),
  usualSize: command("In a terminal", "Usual terminal text size", "0"),
};

export type CommandId = keyof typeof COMMANDS;
export const COMMAND_IDS = Object.keys(COMMANDS) as CommandId[];

/** The person's own keys. An empty one leaves its command with none. */
export type Remapped = Partial<Record<CommandId, Shortcut>>;

export function shortcutsOf(id: CommandId, remapped: Remapped): Shortcut[] {
  const own = remapped[id];
  return own === undefined ? COMMANDS[id].keys : own ? [own] : [];
}

/** The commands that have a shortcut, in the order in which they get it: the person's own choice first. */
export function holdersOf(shortcut: Shortcut, remapped: Remapped) {
  const holders = COMMAND_IDS.filter((id) => shortcutsOf(id, remapped).includes(shortcut));
  return holders.sort((a, b) => Number(b in remapped) - Number(a in remapped));
}

export function groupedCommands() {
  const groups = new Set(COMMAND_IDS.map((id) => COMMANDS[id].group));
  return [...groups].map((group) => ({
    group,
    ids: COMMAND_IDS.filter((id) => COMMANDS[id].group === group),
  }));
}

/** A command's first key as text, if it has one. */
export const useHint = (id: CommandId) => useLocalSettings(({ keys }) => shortcutsOf(id, keys).map(spell)[0]);

export function useCommand(id: CommandId, action: () => unknown, { offered = true } = {}) {
  const { handlers } = useReins();
  const act = useEffectEvent(action);
  useEffect(() => {
    if (!offered) return undefined;
    const handler = () => void act();
    handlers.set(id, handler);
    return () => void (handlers.get(id) === handler && handlers.delete(id));
  }, [handlers, id, offered]);
}

export function useKeyboard() {
  const { handlers, localSettings } = useReins();
  useEffect(() => {
    function onKey(event: KeyboardEvent) {
      const shortcut = shortcutOf(event);
      if (!shortcut || event.isComposing || event.getModifierState("AltGraph")) return;
      const inside = (selector: string) => event.target instanceof Element && event.target.closest(selector);
      if (inside("dialog:not(.finder), [data-recording]") || (inside(".xterm") && terminalKeeps(shortcut)))
        return;
      const id = holdersOf(shortcut, localSettings.getState().keys).find((id) => handlers.has(id));
      if (!id) return;
      event.preventDefault();
      event.stopPropagation();
      handlers.get(id)?.();
    }
    // Capturing keeps the key from a terminal that has the focus.
    addEventListener("keydown", onKey, true);
    return () => removeEventListener("keydown", onKey, true);
  }, [handlers, localSettings]);
}
