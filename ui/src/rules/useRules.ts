import { useEffect, useMemo, useReducer } from "react";
import { useApp, useReins } from "../app/context";
import type { ProjectRules, RuleChange } from "../generated/host";
import { useCall } from "../host/useCall";

/** A project's rules or, with `null`, the person's own. `revision` changes whenever either may have. */
export function useRules(folder: string | null) {
  const { run } = useReins();
  const own = useApp((state) => state.settings);
  const [reads, readAgain] = useReducer((count: number) => count + 1, 0);
  const revision = useMemo(() => ({ own, reads }), [own, reads]);
  // The host streams no project's file, and the person may come back from editing it by hand.
  useEffect(() => {
    addEventListener("focus", readAgain);
    return () => removeEventListener("focus", readAgain);
  }, []);

  const project = useCall("get_project_rules", folder === null ? null : { folder }, revision);
  const state: ProjectRules | undefined =
    folder === null ? { file: own.file, rules: own.settings.permission, broken: own.broken } : project.value;

  async function change(...changes: RuleChange[]) {
    if (folder === null)
      return run("change_settings", { changes: changes.map((change) => ({ type: "rule", change })) });
    return run("change_project_rules", { folder, changes }).finally(readAgain);
  }

  return { state, error: project.error, change, revision };
}
