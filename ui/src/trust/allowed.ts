import type { Session } from "../generated/host";
import { useCall } from "../host/useCall";

const NAMED = 6;

/** A sentence to go beside a mode, with a space before it, on the allow rules that the agent itself has. */
export function describeAllowed(rules: string[] = []) {
  if (rules.length === 0) return "";
  const more = rules.length > NAMED ? ` and ${rules.length - NAMED} more` : "";
  return ` The agent's own allow rules run unasked in every mode: ${rules.slice(0, NAMED).join(", ")}${more}.`;
}

export const useAllowed = ({ id, running }: Session) =>
  describeAllowed(useCall("list_allowed", { session: id }, running).value);
