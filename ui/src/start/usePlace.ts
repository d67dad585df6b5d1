/** Where a new session runs: in a new task, in one that exists, or in the project's own folder. */

import { useApp, useReins } from "../app/context";
import type { SessionKind } from "../app/view";
import type { PermissionMode } from "../generated/host";
import { useCall } from "../host/useCall";
import type { PlaceChoice } from "./form";

export const NEW_TASK = "new-task";
export const IN_PLACE = "in-place";

export type Place = ReturnType<typeof usePlace>;

/** `wanted` is a project's folder or a task's. */
export function usePlace(
  wanted: string | undefined,
  kind: SessionKind,
  held: PlaceChoice | undefined,
  hold: (choice: PlaceChoice) => void,
) {
  const { platform } = useReins();
  const shell = kind === "shell";
  const all = useApp((state) => state.tasks);
  const asked = all.find((task) => task.folder === wanted);
  const project = useApp(({ projects, sessions }) => {
    const known = asked?.project ?? projects.find(({ path }) => path === wanted)?.path;
    return known ?? sessions[0]?.project ?? projects[0]?.path;
  });
  const tasks = all.filter(
    (it) => it.project === project && it.state !== "removed" && it.state !== "missing",
  );
  const bases = useCall("list_bases", project === undefined ? null : { folder: project });

  const scope = asked?.id ?? project;
  const choice: PlaceChoice = held && held.scope === scope ? held : {};
  const usual = shell || platform.preferences.get("place") === IN_PLACE ? IN_PLACE : NEW_TASK;
  const picked = choice.place ?? asked?.id ?? usual;
  const task = tasks.find(({ id }) => id === picked);
  const isNew = !task && picked !== IN_PLACE && !bases.error;
  const base = choice.base ?? bases.value?.current;
  // A branch that a task has taken since is no longer offered.
  const branch = bases.value?.existing.find((name) => name === choice.branch);

  function change(next: PlaceChoice) {
    if (!shell && (next.place === NEW_TASK || next.place === IN_PLACE))
      platform.preferences.set("place", next.place);
    hold({ ...choice, ...next, scope });
  }

  /** The task to make first, if any. */
  function newTask(prompt: string | null, mode: PermissionMode | null) {
    if (!isNew || project === undefined) return undefined;
    return { folder: project, name: choice.name?.trim() || null, base: choice.base, branch, prompt, mode };
  }

  return {
    project,
    tasks,
    task,
    isNew,
    bases,
    base,
    branch,
    name: choice.name ?? "",
    known: !isNew || bases.fresh,
    change,
    choice: { ...choice, scope },
    newTask,
  };
}
