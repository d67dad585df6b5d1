/** What the pages of Settings share. */

import { createContext, use } from "react";
import { useApp, useReins } from "../app/context";
import type { SettingsPage } from "../app/view";
import type { SettingsChange } from "../generated/host";
import type { Logic } from "../wasm";

export interface Target {
  page: SettingsPage;
  /** The agent whose row holds the control. */
  agent?: string;
  /** An id from `controlId`. */
  control: string;
}

interface Shared {
  logic: Logic;
  /** The agents' rows that the person has opened or closed. */
  opened: Record<string, boolean>;
  openRow(agent: string): void;
  closeRow(agent: string): void;
  /** Brings a control into view, and visibly focuses it. */
  pointAt(target: Target): void;
}

export const SettingsContext = createContext<Shared | null>(null);

export function useShared() {
  const shared = use(SettingsContext);
  if (!shared) throw new Error("This view is outside SettingsContext.");
  return shared;
}

export const useSettings = () => useApp((state) => state.settings.settings);

/** Writes only what it names. Resolves to whether the host took it. */
export function useChange() {
  const { run } = useReins();
  return (...changes: SettingsChange[]) => run("change_settings", { changes });
}

type Control = "chat" | "project" | "mode" | "args" | "command" | "env";

export const controlId = (control: Control, owner = "") => `setting-${control}-${encodeURIComponent(owner)}`;
