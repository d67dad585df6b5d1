/** One host's part of the sidebar: its projects and, beside other hosts, its name and how its link stands. */

import { FolderPlus, ScrollText, Settings } from "lucide-react";
import { useMemo } from "react";
import { useStore } from "zustand";
import { useApp, useReins } from "../app/context";
import { useCan } from "../host/useCan";
import { OWN_NAME, useHosts } from "../hosts/context";
import { iconOf } from "../hosts/HostMark";
import { Retry, useHostState } from "../hosts/HostState";
import { Boundary } from "../kit/Boundary";
import { IconButton } from "../kit/IconButton";
import { ActionMenu, type Action } from "../kit/Menu";
import { useFolderChooser } from "../start/useFolderChooser";
import { outline } from "./outline";
import { ProjectGroup } from "./ProjectGroup";
import { useMemory } from "./useMemory";

export function HostGroup() {
  const reins = useReins();
  const { name = OWN_NAME, platform, app, show } = reins;
  const alone = useHosts(({ all }) => all.length === 1);
  const known = useStore(app, (state) => state !== null);
  const { status, label, why } = useHostState();
  const chooser = useFolderChooser((folder) => show({ type: "start", kind: "chat", folder }));
  const [canAdd, canSet, canLog] = [useCan("add_project"), useCan("get_settings"), useCan("read_log")];
  const look = { icon: iconOf(reins) };

  const actions: Action[] = [];
  if (canSet)
    actions.push({
      label: "Settings",
      icon: Settings,
      run: () => show({ type: "settings", page: "agents" }),
    });
  if (canLog) actions.push({ label: "Decisions", icon: ScrollText, run: () => show({ type: "log" }) });

  return (
    <section className="host-group" aria-label={alone ? undefined : name}>
      <div className="sidebar-heading">
        {!alone && <look.icon />}
        <h2 className="truncate">{alone ? "Projects" : name}</h2>
        {platform.remote && status !== "online" && (
          <span className="tag" role="status">
            {label}
          </span>
        )}
        <span className="host-tools">
          {!alone && actions.length > 0 && <ActionMenu label={`Actions for ${name}`} actions={actions} />}
          {canAdd && (
            <IconButton
              icon={FolderPlus}
              label={alone ? "Add a project" : `Add a project on ${name}`}
              onClick={chooser.open}
            />
          )}
        </span>
      </div>
      {platform.remote && why && (
        <div className="host-trouble">
          <p>{why}</p>
          <Retry remote={platform.remote} />
        </div>
      )}
      <Boundary fallback={<p className="sidebar-empty">These projects could not be shown.</p>}>
        {known && <Projects />}
      </Boundary>
      {chooser.dialog}
    </section>
  );
}

function Projects() {
  const projects = useApp((state) => state.projects);
  const tasks = useApp((state) => state.tasks);
  const sessions = useApp((state) => state.sessions);
  const groups = useMemo(() => outline({ projects, tasks, sessions }), [projects, tasks, sessions]);
  const { memory, refresh } = useMemory();
  return (
    <div onPointerEnter={refresh}>
      {groups.map((group) => (
        <ProjectGroup key={group.project.path} {...group} memory={memory} />
      ))}
      {projects.length === 0 && (
        <p className="sidebar-empty">Folders that you work in appear here, with their sessions.</p>
      )}
    </div>
  );
}
