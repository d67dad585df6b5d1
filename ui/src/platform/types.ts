/** What the UI needs from wherever it runs. Views ask what a platform can do, never which one it is. */

import type { StoreApi } from "zustand";
import type { Commands, PairRequest } from "../generated/host";

export type CommandName = keyof Commands;
export type Params<Name extends CommandName> = Commands[Name]["params"];
export type Result<Name extends CommandName> = Commands[Name]["result"];

export interface Listener {
  event(stream: number, event: unknown): void;
  bytes(stream: number, data: Uint8Array): void;
  /** Called once, after which nothing more arrives from this connection. */
  lost(): void;
}

/** Carries calls and streams. Every failure is a `HostError`. Calls may overtake each other. */
export interface Transport {
  /** Replaces any earlier connection. Fails with `forbidden` where trying again cannot help. */
  connect(listener: Listener): Promise<void>;
  /** The host runs a call with a `key` once, however often it is sent. */
  call(command: CommandName, params: unknown, key?: string): Promise<unknown>;
  /** Types in a terminal without a call or a reply, in order with the calls. */
  sendKeys?(session: string, keys: Uint8Array): void;
  /** Whether the link crosses a network, where it can die without a word. */
  far?: boolean;
  /** The waits between attempts to connect, in milliseconds, where the usual ones are too short. */
  pauses?: { first: number; longest: number };
}

/**
 * Storage for this device's settings, and for what is typed or pending on it. No rule or mode in force is kept
 * here.
 */
export interface Preferences {
  get(key: string): string | undefined;
  set(key: string, value: string): void;
  /** Calls back when another window has set one. */
  watch(changed: () => void): void;
}

/** The system's notifications. Their title and body are plain text. */
export interface Notifier {
  permission(): NotificationPermission;
  /** To be called from a click. */
  ask(): Promise<NotificationPermission>;
  /** Returns a function that takes it back. */
  show(title: string, body: string, onClick: () => void): () => void;
}

/** Another machine's host. */
export interface RemoteHost {
  /** As `ssh` knows it. */
  name: string;
  /** How Reins is run there, if the person has said. */
  command: string | null;
  transport: Transport;
  /** True while an attempt to connect is under way. */
  trying: StoreApi<boolean>;
  /** Makes one of its ports reachable on this machine's loopback, and gives the port here. */
  forward(port: number): Promise<number>;
}

export interface KnownHosts {
  /** Calls back at once, and on every change. A host that stays is the same object each time. */
  follow(changed: (hosts: RemoteHost[]) => void): void;
  add(name: string, command: string): Promise<void>;
  /** Closes the link, and stops nothing. */
  remove(name: string): Promise<void>;
  /** Names from the person's ssh configuration. */
  suggest(): Promise<string[]>;
}

/** What only a page on a paired device has, or on one that is about to be. */
export interface PairedPage {
  /** From the link that opened it. */
  code?: string;
  /** Keeps the token that the code is exchanged for, and starts the page again. */
  pair(request: PairRequest): Promise<void>;
  /** Calls back when a push notification is tapped, also the one that opened the page. Returns how to stop. */
  onTap(open: () => void): () => void;
}

export interface Platform {
  transport: Transport;
  /** Set where `transport` leads to another machine than the window's own host. */
  remote?: RemoteHost;
  /** Where other machines can be reached. */
  hosts?: KnownHosts;
  preferences: Preferences;
  /** What this window shows. No other window writes over it. */
  layout: { read(): string | undefined; write(text: string): void };
  openWindow(): Promise<void>;
  /** Ends the app with its windows as they are. */
  quit?: () => Promise<void>;
  openLink(url: string): Promise<void>;
  /** Takes a link from `get_editor_link`. A paired device has no editor that could reach the file. */
  openEditor?: (url: string) => Promise<void>;
  notifier?: Notifier;
  paired?: PairedPage;
  /** The system's own folder dialog, where there is one. */
  pickFolder?: () => Promise<string | null>;
}
