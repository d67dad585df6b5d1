import "./sidebar.css";
import { FolderPlus, Keyboard, ScrollText, Settings, SquarePen, SquareTerminal } from "lucide-react";
import { useApp, useReins, useView } from "../app/context";
import { hint } from "../app/shortcuts";
import type { SessionKind } from "../app/view";
import { InboxEntry } from "../inbox/InboxEntry";
import { IconButton } from "../kit/IconButton";
import { useFolderChooser } from "../start/useFolderChooser";
import { ProjectGroup } from "./ProjectGroup";

export function Sidebar({ onStart }: { onStart(kind: SessionKind): void }) {
  const { show, view } = useReins();
  const projects = useApp((state) => state.projects);
  const current = useView(({ screen }) => (screen.type === "start" ? screen.kind : screen.type));
  const chooser = useFolderChooser((folder) => show({ type: "start", kind: "chat", folder }));

  return (
    <nav className="sidebar" aria-label="Sessions">
      <div className="brand">
        <img src="/icon.svg" alt="" width={18} height={18} />
        Reins
      </div>
      <InboxEntry current={current === "inbox"} />
      <button
        className="nav-item"
        aria-current={current === "chat"}
        title={hint("chat")}
        onClick={() => onStart("chat")}
      >
        <SquarePen />
        New chat
      </button>
      <button
        className="nav-item"
        aria-current={current === "terminal" || current === "shell"}
        title={hint("terminal")}
        onClick={() => onStart("terminal")}
      >
        <SquareTerminal />
        New terminal
      </button>

      <div className="sidebar-heading">
        <h2>Projects</h2>
        <IconButton icon={FolderPlus} label="Add a project" onClick={chooser.open} />
      </div>
      <div className="sidebar-projects">
        {projects.map((project) => (
          <ProjectGroup key={project.path} project={project} />
        ))}
        {projects.length === 0 && (
          <p className="sidebar-empty">Folders that you work in appear here, with their sessions.</p>
        )}
      </div>

      <button className="nav-item" aria-current={current === "log"} onClick={() => show({ type: "log" })}>
        <ScrollText />
        Decisions
      </button>
      <div className="sidebar-foot">
        <button
          className="nav-item"
          aria-current={current === "settings"}
          title={hint("settings")}
          onClick={() => show({ type: "settings", page: "agents" })}
        >
          <Settings />
          Settings
        </button>
        <IconButton
          className="wide-only"
          icon={Keyboard}
          label="Keyboard shortcuts"
          onClick={() => view.setState({ shortcutsOpen: true })}
        />
      </div>
      {chooser.dialog}
    </nav>
  );
}
