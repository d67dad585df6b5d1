import { useApp } from "../app/context";
import type { ImportRequest } from "../generated/host";
import { useCall } from "../host/useCall";

/** The preview of an import, made again whenever the settings or `attempt` change. */
export function useOrca(folder = "", attempt = 0) {
  const settings = useApp((state) => state.settings);
  // Whoever sees this page has been asked for Agent Permissions.
  const request: ImportRequest = { folders: folder ? [folder] : [], answered: true };
  return { request, ...useCall("preview_orca", { request }, JSON.stringify([settings, attempt])) };
}

/** A profile that cannot be read counts, so that the person learns why. */
export function useOrcaFound() {
  const { value, error } = useCall("preview_orca", { request: { folders: [], answered: true } });
  return value !== undefined || error?.code === "invalid";
}
