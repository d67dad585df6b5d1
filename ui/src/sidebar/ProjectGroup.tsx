/** A project and its sessions. One that is open, at work or waiting for the person is never folded away. */

import { ChevronRight, FolderMinus, Plus, SquareTerminal, Terminal } from "lucide-react";
import { useState } from "react";
import { useShallow } from "zustand/shallow";
import { useApp, useReins, useView } from "../app/context";
import type { SessionKind } from "../app/view";
import type { Project } from "../generated/host";
import { IconButton } from "../kit/IconButton";
import { ActionMenu, type Action } from "../kit/Menu";
import { SessionRow } from "./SessionRow";

const FIRST_PAGE = 8;
const NEXT_PAGE = 40;

export function ProjectGroup({ project }: { project: Project }) {
  const { show, run, platform } = useReins();
  const sessions = useApp(
    useShallow((state) => state.sessions.filter(({ folder }) => folder === project.path)),
  );
  const selected = useView(({ screen }) => (screen.type === "session" ? screen.id : undefined));
  const foldedKey = `folded.${project.path}`;
  const [folded, setFolded] = useState(platform.preferences.get(foldedKey) === "true");
  const [limit, setLimit] = useState(FIRST_PAGE);

  const shown = sessions.filter(
    ({ id, status }, index) =>
      (!folded && index < limit) || id === selected || status === "needs_you" || status === "working",
  );
  const start = (kind: SessionKind) => show({ type: "start", kind, folder: project.path });
  const actions: Action[] = [
    { label: "New agent terminal", icon: SquareTerminal, run: () => start("terminal") },
    { label: "New shell", icon: Terminal, run: () => start("shell") },
  ];
  if (sessions.length === 0) {
    actions.push({
      label: "Remove from the list",
      icon: FolderMinus,
      run: () => run("remove_project", { path: project.path }),
    });
  }

  function toggle() {
    setFolded(!folded);
    platform.preferences.set(foldedKey, String(!folded));
  }

  return (
    <section className="project" aria-label={project.name}>
      <div className="project-head reveals">
        <button className="project-name" aria-expanded={!folded} title={project.path} onClick={toggle}>
          <ChevronRight className="chevron" />
          <span className="truncate">{project.name}</span>
        </button>
        <span className="revealed">
          <ActionMenu label={`Actions for ${project.name}`} actions={actions} />
          <IconButton icon={Plus} label={`Start a chat in ${project.name}`} onClick={() => start("chat")} />
        </span>
      </div>
      <ul>
        {shown.map((session) => (
          <SessionRow key={session.id} session={session} selected={session.id === selected} />
        ))}
      </ul>
      {!folded && sessions.length === 0 && <p className="project-more">No sessions yet</p>}
      {!folded && shown.length < sessions.length && (
        <button className="project-more" onClick={() => setLimit(limit + NEXT_PAGE)}>
          Show older ({sessions.length - shown.length})
        </button>
      )}
    </section>
  );
}
