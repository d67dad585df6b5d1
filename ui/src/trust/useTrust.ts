import { useEffect, useMemo, useReducer } from "react";
import { useApp } from "../app/context";
import { useCall } from "../host/useCall";

/** A folder's trust. It is read again when trust changes, when the window regains focus, and when `when` changes. */
export function useTrust(folder: string, when?: string) {
  const projects = useApp((state) => state.projects);
  const [reads, readAgain] = useReducer((count: number) => count + 1, 0);
  const revision = useMemo(() => ({ projects, reads, when }), [projects, reads, when]);
  useEffect(() => {
    addEventListener("focus", readAgain);
    return () => removeEventListener("focus", readAgain);
  }, []);
  return { trust: useCall("get_trust", { folder }, revision).value, readAgain };
}
