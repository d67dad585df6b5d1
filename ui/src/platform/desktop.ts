/** The desktop window: what the app around it does for the page. */

import { invoke } from "@tauri-apps/api/core";
import { knownHosts, transportTo, type SavedHost } from "./desktopHosts";
import type { Notifier, Platform } from "./types";

const notifier: Notifier = {
  permission: () => "granted",
  ask: async () => "granted",
  show(title, body, onClick) {
    const id = Math.floor(Math.random() * 2 ** 31);
    const clicked = () => invoke("raise_window").then(onClick, console.warn);
    addEventListener(`notification-${id}`, clicked);
    const shown = invoke("notify", { id, title, body }).catch(console.warn);
    return () => {
      removeEventListener(`notification-${id}`, clicked);
      shown.then(() => invoke("unnotify", { id })).catch(console.warn);
    };
  },
};

export async function desktopPlatform(): Promise<Platform> {
  const [preferences, layout, hosts] = await Promise.all([
    invoke<Record<string, unknown>>("read_preferences"),
    invoke<string | null>("read_layout"),
    invoke<SavedHost[]>("read_hosts"),
  ]);
  addEventListener("preference", (event) => {
    const [key, value] = (event as CustomEvent<[string, string]>).detail;
    preferences[key] = value;
  });
  return {
    transport: transportTo(),
    hosts: knownHosts(hosts),
    preferences: {
      get: (key) => (typeof preferences[key] === "string" ? preferences[key] : undefined),
      set(key, value) {
        preferences[key] = value;
        invoke("write_preference", { key, value }).catch(console.error);
      },
      watch: (changed) => addEventListener("preference", changed),
    },
    layout: {
      read: () => layout ?? undefined,
      write: (layout) => void invoke("write_layout", { layout }).catch(console.error),
    },
    quit: () => invoke("quit"),
    openWindow: () => invoke("open_window"),
    openLink: (url) => invoke("open_link", { url }),
    openEditor: (url) => invoke("open_editor", { url }),
    notifier,
    pickFolder: () => invoke("pick_folder"),
  };
}
