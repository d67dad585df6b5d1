/** The desktop window: named Tauri commands, and one channel for events and terminal output. */

import { Channel, invoke } from "@tauri-apps/api/core";
import { deliver } from "./frames";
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
  const [preferences, layout] = await Promise.all([
    invoke<Record<string, unknown>>("read_preferences"),
    invoke<string | null>("read_layout"),
  ]);
  addEventListener("preference", (event) => {
    const [key, value] = (event as CustomEvent<[string, string]>).detail;
    preferences[key] = value;
  });
  let current: Channel<ArrayBuffer> | undefined;
  return {
    transport: {
      connect(listener) {
        const channel = new Channel<ArrayBuffer>((frame) => {
          if (channel !== current) return;
          if (frame.byteLength === 0) listener.lost();
          else deliver(frame, listener);
        });
        current = channel;
        return invoke("connect", { channel });
      },
      call: (command, params) => invoke(command, { params }),
    },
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
    notifier,
    pickFolder: () => invoke("pick_folder"),
  };
}
