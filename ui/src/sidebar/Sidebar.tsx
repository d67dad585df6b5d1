import "./sidebar.css";
import {
  Keyboard,
  ScrollText,
  Search,
  Settings,
  SquarePen,
  SquareTerminal,
  type LucideIcon,
} from "lucide-react";
import { memo, type KeyboardEvent } from "react";
import { useHint, type CommandId } from "../app/commands";
import { useReins, useView } from "../app/context";
import { Divider } from "../app/Divider";
import { useCan } from "../host/useCan";
import { EachHost, useHosts } from "../hosts/context";
import { InboxEntry } from "../inbox/InboxEntry";
import { IconButton } from "../kit/IconButton";
import { HostGroup } from "./HostGroup";

export const Sidebar = memo(function Sidebar() {
  const reins = useReins();
  const { perform } = reins;
  const inFront = useHosts(({ active }) => active === reins);
  const width = useView((view) => view.sidebarWidth);
  const current = useView(({ screen }) => inFront && (screen.type === "start" ? screen.kind : screen.type));
  const [starts, logs] = [useCan("create_session"), useCan("read_log")];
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
      {starts && (
        <>
          <NavItem command="chat" icon={SquarePen} label="New chat" current={current === "chat"} />
          <NavItem
            command="terminal"
            icon={SquareTerminal}
            label="New terminal"
            current={current === "terminal" || current === "shell"}
          />
        </>
      )}

      <div className="sidebar-projects">
        <EachHost>
          <HostGroup />
        </EachHost>
      </div>

      {logs && <NavItem command="log" icon={ScrollText} label="Decisions" current={current === "log"} />}
      <div className="sidebar-foot">
        <NavItem command="settings" icon={Settings} label="Settings" current={current === "settings"} />
        <IconButton
          className="wide-only"
          icon={Keyboard}
          label="Keyboard shortcuts"
          onClick={() => perform("help")}
        />
      </div>
      <Divider
        label="Sidebar width"
        direction="right"
        value={width}
        range={[220, 480]}
        perPixel={() => 1}
        onChange={(sidebarWidth) => reins.view.setState({ sidebarWidth })}
      />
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

/** The arrow keys go from row to row. */
function walk(event: KeyboardEvent<HTMLElement>) {
  const by = { ArrowUp: -1, ArrowDown: 1 }[event.key];
  if (!by || (event.target as Element).closest("dialog")) return;
  const rows = [...event.currentTarget.querySelectorAll<HTMLElement>("button:not(.icon-button)")];
  const at = rows.findIndex((row) => row === event.target);
  if (at < 0) return;
  event.preventDefault();
  rows[at + by]?.focus();
}
