import { useEffect, useMemo, useReducer } from "react";
import { useApp } from "../app/context";
import { useCall } from "../host/useCall";

/** Changes when a project's files are worth reading again: with trust, the window's focus, and `when`. */
export function useProjectRevision(when?: string) {
  const projects = useApp((state) => state.projects);
  const [reads, readAgain] = useReducer((count: number) => count + 1, 0);
  const revision = useMemo(() => ({ projects, reads, when }), [projects, reads, when]);
  useEffect(() => {
    addEventListener("focus", readAgain);
    return () => removeEventListener("focus", readAgain);
  }, []);
  return { revision, readAgain };
}

export function useTrust(folder: string, when?: string) {
  const { revision, readAgain } = useProjectRevision(when);
  return { trust: useCall("get_trust", { folder }, revision).value, readAgain };
}
