import type { HostError } from "../generated/host";

export const DISCONNECTED: HostError = {
  code: "disconnected",
  message: "Reins is not connected to its host. Try again once it has reconnected.",
};

export const EXPIRED: HostError = {
  code: "disconnected",
  message: "The link was down for too long, so this was not sent.",
};

export const UNANSWERED: HostError = {
  code: "disconnected",
  message: "The link to the host dropped before it answered. Check whether that went through.",
};

/** Whatever was thrown, in the form that views show. */
export function toHostError(thrown: unknown): HostError {
  if (thrown instanceof Error) return { code: "system", message: thrown.message };
  if (typeof thrown === "object" && thrown !== null && "code" in thrown) return thrown as HostError;
  return { code: "system", message: String(thrown) };
}
