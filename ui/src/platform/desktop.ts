/** The desktop window: named Tauri commands, and one channel for events and terminal output. */

import { Channel, invoke } from "@tauri-apps/api/core";
import { deliver } from "./frames";
import type { Notifier, Platform } from "./types";

const notifier: Notifier = {
  permission: () => "granted",
  ask: async () => "granted",
  show(title, body, onClick) {
    const id = Math.floor(Math.random() * 2 ** 31);
    addEventListener(`notification-${id}`, onClick);
    const shown = invoke("notify", { id, title, body }).catch(console.warn);
    return () => {
      removeEventListener(`notification-${id}`, onClick);
      shown.then(() => invoke("unnotify", { id })).catch(console.warn);
    };
  },
};

export async function desktopPlatform(): Promise<Platform> {
  const preferences = await invoke<Record<string, unknown>>("read_preferences");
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
      watch: () => undefined,
    },
    layout: {
      read: () => String(preferences.layout),
      write: (value) => void invoke("write_preference", { key: "layout", value }).catch(console.error),
    },
    openWindow: () => invoke("open_window"),
    openLink: (url) => invoke("open_link", { url }),
    notifier,
    pickFolder: () => invoke("pick_folder"),
  };
}
