/** A pane's tabs. Closing one never stops its session, which stays in the sidebar. */

import { Columns2, Rows2, X } from "lucide-react";
import { useEffect, useRef, type KeyboardEvent } from "react";
import { useAgentName } from "../agents/useAgent";
import { useReins } from "../app/context";
import {
  closePane,
  isTool,
  keepTabs,
  openTab,
  split,
  type Direction,
  type Layout,
  type Pane,
} from "../app/layout";
import type { Session } from "../generated/host";
import { IconButton } from "../kit/IconButton";
import { describeStatus, titleOf, useSession } from "./describe";
import { NewTab } from "./NewTab";
import type { SpaceInfo } from "./Panes";
import { SessionControls } from "./SessionControls";
import { StatusIcon, Unread } from "./Status";
import { TOOLS } from "./tools";
import { DRAGGED } from "./useTabDrop";

interface Props {
  space: SpaceInfo;
  pane: Pane;
  session?: Session;
  alone: boolean;
}

export function TabBar({ space, pane, session, alone }: Props) {
  const { view } = useReins();
  const arrange = (change: (layout: Layout) => Layout) =>
    view.getState().arrange(space.id, change, { focus: true });
  const divide = (direction: Direction) =>
    arrange((layout) => split({ ...layout, focus: pane.id }, direction));
  // A chat shows its mode in its composer, and a merged task has one only while an agent runs in it.
  const badge = session?.surface === "terminal" && (session.running || space.task?.state !== "merged");

  return (
    <div className="tab-bar" data-alone={alone}>
      <div className="tabs" role="tablist" aria-label="Tabs" onKeyDown={walk}>
        {pane.tabs.map((tab) => (
          <Tab
            key={tab}
            id={tab}
            selected={tab === pane.active}
            onOpen={() => arrange((layout) => openTab(layout, tab))}
            onClose={() => arrange((layout) => keepTabs(layout, (other) => other !== tab))}
          />
        ))}
      </div>
      <NewTab space={space} pane={pane.id} />
      <div className="tab-tools">
        <IconButton
          className="splitter wide-only"
          icon={Columns2}
          label="Split right"
          onClick={() => divide("right")}
        />
        <IconButton
          className="splitter wide-only"
          icon={Rows2}
          label="Split down"
          onClick={() => divide("down")}
        />
        {session && !space.controlsAbove && (
          <SessionControls key={session.id} session={session} badge={badge} />
        )}
        {!pane.active && !alone && (
          <IconButton
            icon={X}
            label="Close pane"
            onClick={() => arrange((layout) => closePane(layout, pane.id))}
          />
        )}
      </div>
    </div>
  );
}

/** The arrow keys move among the tabs, and Enter opens one. */
function walk(event: KeyboardEvent<HTMLElement>) {
  const tabs = [...event.currentTarget.querySelectorAll<HTMLElement>("[role=tab]")];
  const at = tabs.findIndex((tab) => tab === event.target);
  const to = { ArrowLeft: at - 1, ArrowRight: (at + 1) % tabs.length, Home: 0, End: -1 }[event.key];
  if (to === undefined) return;
  event.preventDefault();
  tabs.at(to)?.focus();
}

function Tab({
  id,
  selected,
  onOpen,
  onClose,
}: {
  id: string;
  selected: boolean;
  onOpen(): void;
  onClose(): void;
}) {
  const session = useSession(id);
  const agent = useAgentName(session?.agent ?? "");
  const ref = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const tab = ref.current;
    if (!selected || !tab?.parentElement) return undefined;
    // It reports once at first, and then whenever the room for tabs changes.
    const observer = new ResizeObserver(() => tab.scrollIntoView({ block: "nearest", inline: "nearest" }));
    observer.observe(tab.parentElement);
    return () => observer.disconnect();
  }, [selected]);
  const tool = isTool(id) ? TOOLS[id] : undefined;
  const title = session ? titleOf(session) : tool?.label;
  if (title === undefined) return null;

  return (
    <div
      ref={ref}
      className="tab"
      role="presentation"
      data-tab={id}
      draggable
      onDragStart={(event) => event.dataTransfer.setData(DRAGGED, id)}
      onAuxClick={(event) => event.button === 1 && onClose()}
    >
      <button
        role="tab"
        aria-selected={selected}
        aria-keyshortcuts="Delete"
        tabIndex={selected ? 0 : -1}
        title={session && `${title}\n${agent} · ${describeStatus(session).label}`}
        onClick={onOpen}
        onKeyDown={(event) => event.key === "Delete" && onClose()}
      >
        {session ? <StatusIcon session={session} /> : tool && <tool.icon />}
        <span className="truncate">{title}</span>
        {session?.unread && <Unread />}
      </button>
      <IconButton icon={X} label="Close tab" aria-hidden tabIndex={-1} onClick={onClose} />
    </div>
  );
}
