/** The order of the sidebar: each project's tasks and own sessions, newest first, and workers under their parent. */

import type { AppState, Project, Session, Task } from "../generated/host";

export interface Row {
  session: Session;
  /** How many parents it has above it. */
  depth: number;
  /** A worker's own task. */
  task?: Task;
}

/** A task, or a session outside any task, with all that is listed under it. */
export interface OutlineGroup {
  id: string;
  created: number;
  task?: Task;
  rows: Row[];
}

export interface Outline {
  project: Project;
  entries: OutlineGroup[];
}

function add<Value>(groups: Map<string, Value[]>, key: string, value: Value) {
  if (!groups.get(key)?.push(value)) groups.set(key, [value]);
}

export function outline(state: Pick<AppState, "projects" | "tasks" | "sessions">): Outline[] {
  const tasks = new Map(
    state.tasks.filter(({ state }) => state !== "removed").map((task) => [task.id, task]),
  );
  const sessions = state.sessions.filter(({ task }) => !task || tasks.has(task)).reverse();
  const listed = new Set(sessions.map(({ id }) => id));

  // By the id of their parent or task, or else by the path of their project.
  const under = new Map<string, Session[]>();
  const workersTasks = new Set<string | null>();
  for (const session of sessions) {
    const parent = session.parent && listed.has(session.parent) ? session.parent : undefined;
    add(under, parent ?? session.task ?? session.project, session);
    if (parent) workersTasks.add(session.task);
  }
  const rowsOf = (session: Session, depth = 0, task?: Task): Row[] => [
    { session, depth, task },
    ...(under.get(session.id) ?? []).flatMap((worker) =>
      rowsOf(worker, depth + 1, worker.task === session.task ? undefined : tasks.get(worker.task ?? "")),
    ),
  ];

  const entries = new Map<string, OutlineGroup[]>();
  for (const task of tasks.values()) {
    const rows = (under.get(task.id) ?? []).flatMap((session) => rowsOf(session));
    if (rows.length > 0 || !workersTasks.has(task.id))
      add(entries, task.project, { id: task.id, created: task.created, task, rows });
  }
  return state.projects.map((project) => {
    const own = (under.get(project.path) ?? []).toReversed();
    const all: OutlineGroup[] = [
      ...(entries.get(project.path) ?? []),
      ...own.map((session) => ({ id: session.id, created: session.created, rows: rowsOf(session) })),
    ];
    return { project, entries: all.sort((a, b) => b.created - a.created) };
  });
}
