/** How a mode is worded and drawn. The modes and their words come from the generated table. */

import {
  FilePen,
  Hand,
  Shield,
  ShieldCheck,
  SlidersHorizontal,
  TriangleAlert,
  type LucideIcon,
} from "lucide-react";
import {
  CUSTOM_LABEL,
  MODES,
  SOURCE_LABELS,
  type Launch,
  type LaunchMode,
  type ModeState,
} from "../generated/host";

const ICONS: Record<LaunchMode, LucideIcon> = {
  ask: Hand,
  "accept-edits": FilePen,
  auto: ShieldCheck,
  bypass: TriangleAlert,
  custom: SlidersHorizontal,
};

const UNENFORCED = {
  label: "Agent's own default",
  description: "Reins cannot make this agent ask. Its own settings decide.",
  icon: Shield,
  warning: false,
};

/** `enforced` is false where Ask is only whatever the agent does by itself. */
export function describeMode(mode: LaunchMode, { enforced = true }: { enforced?: boolean | undefined } = {}) {
  if (mode === "ask" && !enforced) return UNENFORCED;
  const { label = CUSTOM_LABEL, description } = MODES.find(({ value }) => value === mode) ?? {};
  return { label, description, icon: ICONS[mode], warning: mode === "bypass" };
}

export const setBy = ({ source }: Pick<Launch, "source">) => `set by ${SOURCE_LABELS[source]}`;

/** Why the mode in force is not the one that was asked for, if it is not. */
export function whyDifferent(state: ModeState): string | undefined {
  if (state.note) return state.note;
  if (state.in_force === state.chosen) return undefined;
  return `The agent has not confirmed ${describeMode(state.chosen).label} yet.`;
}
