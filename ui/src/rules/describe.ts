/** How the gate's decisions are worded and drawn. A kind of rule looks like the decision that it gives. */

import { Ban, Check, CornerDownRight, Hand, type LucideIcon } from "lucide-react";
import type { Decision } from "../generated/host";

export const DECISIONS: Record<Decision, { label: string; outcome: string; icon: LucideIcon }> = {
  deny: { label: "Deny", outcome: "Denied", icon: Ban },
  ask: { label: "Ask", outcome: "Asks you", icon: Hand },
  allow: { label: "Allow", outcome: "Allowed", icon: Check },
  agent: { label: "Mode", outcome: "Mode decides", icon: CornerDownRight },
};
