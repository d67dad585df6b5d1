import { useApp } from "../app/context";
import { SHELL } from "../generated/host";

export const useAgent = (id: string) => useApp((state) => state.agents.find(({ info }) => info.id === id));

export function useAgentName(id: string) {
  return useAgent(id)?.info.name ?? (id === SHELL ? "Shell" : id);
}

/** As "Claude (work)". */
export const withAccount = (name: string, account?: string) => (account ? `${name} (${account})` : name);
