/** The desktop window's links: to its own host, and to those that the app reaches over SSH. */

import { Channel, invoke } from "@tauri-apps/api/core";
import { createStore } from "zustand";
import { toHostError } from "../host/errors";
import { deliver } from "./frames";
import type { KnownHosts, RemoteHost, Transport } from "./types";

export type SavedHost = Pick<RemoteHost, "name" | "command">;

/** Firewalls commonly block whoever opens six SSH connections in half a minute. */
const SSH_PAUSES = { first: 1000, longest: 15_000 };

/** Named Tauri commands, and one channel for events and terminal output. No host: the window's own. */
export function transportTo(host?: string): Transport {
  let current: Channel<ArrayBuffer> | undefined;
  return {
    connect(listener) {
      const channel = new Channel<ArrayBuffer>((frame) => {
        if (channel !== current) return;
        if (frame.byteLength === 0) listener.lost();
        else deliver(frame, listener);
      });
      current = channel;
      return invoke("connect", { host, channel });
    },
    call: (command, params, key) => invoke(command, { host, params, key }),
  };
}

export function knownHosts(first: SavedHost[]): KnownHosts {
  let remotes = first.map(remote);

  function remote(saved: SavedHost): RemoteHost {
    const link = transportTo(saved.name);
    const trying = createStore(() => false);
    const connect: Transport["connect"] = async (listener) => {
      try {
        if (!remotes.includes(host)) throw new Error(`${saved.name} was removed.`);
        trying.setState(true);
        await link.connect(listener);
      } catch (thrown) {
        // Only an unreachable host is tried again unasked: a server bans those who keep offering a refused key.
        const error = toHostError(thrown);
        throw error.code === "disconnected" ? error : { ...error, code: "forbidden" };
      } finally {
        trying.setState(false);
      }
    };
    const forward = (port: number) => invoke<number>("forward_port", { host: saved.name, port });
    const host = { ...saved, trying, forward, transport: { ...link, connect, pauses: SSH_PAUSES } };
    return host;
  }

  return {
    follow(changed) {
      changed(remotes);
      addEventListener("hosts", (event) => {
        const { detail } = event as CustomEvent<SavedHost[]>;
        remotes = detail.map((saved) => remotes.find(({ name }) => name === saved.name) ?? remote(saved));
        changed(remotes);
      });
    },
    add: (name, command) => invoke("add_host", { name, command }),
    remove: (name) => invoke("remove_host", { name }),
    suggest: () => invoke("suggest_hosts"),
  };
}
