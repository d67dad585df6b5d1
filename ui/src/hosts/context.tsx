import { createContext, use, type ReactNode } from "react";
import { useStore, type StoreApi } from "zustand";
import { ReinsContext } from "../app/context";
import type { Hosts } from "./store";

export const OWN_NAME = "This computer";

export const HostsContext = createContext<StoreApi<Hosts> | null>(null);

export function useHostsStore() {
  const hosts = use(HostsContext);
  if (!hosts) throw new Error("This view is outside HostsContext.");
  return hosts;
}

export const useHosts = <Value,>(select: (hosts: Hosts) => Value) => useStore(useHostsStore(), select);

/** Draws its children once for each host, each time with that host as their `useReins()`. */
export function EachHost({ children }: { children: ReactNode }) {
  return useHosts(({ all }) => all).map((reins) => (
    <ReinsContext key={reins.name ?? ""} value={reins}>
      {children}
    </ReinsContext>
  ));
}
