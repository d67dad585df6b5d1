import "./sidebar.css";
import {
  FolderPlus,
  Keyboard,
  ScrollText,
  Search,
  Settings,
  SquarePen,
  SquareTerminal,
  type LucideIcon,
} from "lucide-react";
import { memo, useMemo, type KeyboardEvent } from "react";
import { useHint, type CommandId } from "../app/commands";
import { useApp, useReins, useView } from "../app/context";
import { InboxEntry } from "../inbox/InboxEntry";
import { IconButton } from "../kit/IconButton";
import { outline } from "./outline";
import { ProjectGroup } from "./ProjectGroup";
import { useMemory } from "./useMemory";

export const Sidebar = memo(function Sidebar() {
  const { perform } = useReins();
  const width = useView((view) => view.sidebarWidth);
  const current = useView(({ screen }) => (screen.type === "start" ? screen.kind : screen.type));
  const paletteKey = useHint("palette");

  return (
    <nav className="sidebar" aria-label="Sessions" style={{ width }} onKeyDown={walk}>
      <div className="brand">
        <img src="/icon.svg" alt="" width={18} height={18} />
        Reins
        <IconButton
          className="push-right"
          icon={Search}
          label="Search and commands"
          title={`Search and commands ${paletteKey ?? ""}`}
          onClick={() => perform("palette")}
        />
      </div>
      <InboxEntry current={current === "inbox"} />
      <NavItem command="chat" icon={SquarePen} label="New chat" current={current === "chat"} />
      <NavItem
        command="terminal"
        icon={SquareTerminal}
        label="New terminal"
        current={current === "terminal" || current === "shell"}
      />

      <div className="sidebar-heading">
        <h2>Projects</h2>
        <IconButton icon={FolderPlus} label="Add a project" onClick={() => perform("project")} />
      </div>
      <Projects />

      <NavItem command="log" icon={ScrollText} label="Decisions" current={current === "log"} />
      <div className="sidebar-foot">
        <NavItem command="settings" icon={Settings} label="Settings" current={current === "settings"} />
        <IconButton
          className="wide-only"
          icon={Keyboard}
          label="Keyboard shortcuts"
          onClick={() => perform("help")}
        />
      </div>
    </nav>
  );
});

function NavItem(props: { command: CommandId; icon: LucideIcon; label: string; current: boolean }) {
  const { command, icon: Icon, label, current } = props;
  const { perform } = useReins();
  return (
    <button
      className="nav-item"
      aria-current={current}
      title={useHint(command)}
      onClick={() => perform(command)}
    >
      <Icon />
      {label}
    </button>
  );
}

function Projects() {
  const projects = useApp((state) => state.projects);
  const tasks = useApp((state) => state.tasks);
  const sessions = useApp((state) => state.sessions);
  const groups = useMemo(() => outline({ projects, tasks, sessions }), [projects, tasks, sessions]);
  const { memory, refresh } = useMemory();
  return (
    <div className="sidebar-projects" onPointerEnter={refresh}>
      {groups.map((group) => (
        <ProjectGroup key={group.project.path} {...group} memory={memory} />
      ))}
      {projects.length === 0 && (
        <p className="sidebar-empty">Folders that you work in appear here, with their sessions.</p>
      )}
    </div>
  );
}

/** The arrow keys go from row to row. */
function walk(event: KeyboardEvent<HTMLElement>) {
  const by = { ArrowUp: -1, ArrowDown: 1 }[event.key];
  if (!by) return;
  const rows = [...event.currentTarget.querySelectorAll<HTMLElement>("button:not(.icon-button)")];
  const at = rows.findIndex((row) => row === event.target);
  if (at < 0) return;
  event.preventDefault();
  rows[at + by]?.focus();
}
