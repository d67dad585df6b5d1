/** A space's panes and the dividers between them. Only the tab in view of each is drawn, and so watched. */

import { EyeOff } from "lucide-react";
import { useEffect, useMemo, useRef, useState, type CSSProperties } from "react";
import { useReins, useView } from "../app/context";
import { Divider } from "../app/Divider";
import { isFallback } from "../app/focus";
import {
  fit,
  focusedPane,
  isTool,
  leastWidth,
  panesOf,
  place,
  resize,
  type Box,
  type Layout,
  type Pane,
  type Split,
} from "../app/layout";
import { useNarrow } from "../app/media";
import { spaceOf } from "../app/view";
import { PathBaseContext } from "../files/links";
import { SHELL, type Session, type Task } from "../generated/host";
import { useCan } from "../host/useCan";
import { Boundary } from "../kit/Boundary";
import { Empty } from "../kit/Empty";
import { lazyView } from "../kit/lazy";
import { useLimit } from "../kit/Limited";
import { useSession } from "./describe";
import { offerFocus } from "./focus";
import { EmptyPane } from "./NewTab";
import { TabBar } from "./TabBar";
import { ToolView } from "./tools";
import { usePaneCommands } from "./usePaneCommands";
import { useTabDrop } from "./useTabDrop";

const Chat = lazyView(async () => (await import("../chat/Chat")).Chat);
const Terminal = lazyView(async () => (await import("../terminal/Terminal")).Terminal);

export interface SpaceInfo {
  id: string;
  /** Where its sessions run. */
  folder: string;
  task?: Task;
  /** Whether the title bar has the session's mode and menu. */
  controlsAbove: boolean;
}

const inPercent = (box: Partial<Box>): CSSProperties =>
  Object.fromEntries(Object.entries(box).map(([side, value]) => [side, `${value}%`]));

export function Panes({ space, layout }: { space: SpaceInfo; layout: Layout }) {
  const narrow = useNarrow();
  const frame = useRef<HTMLDivElement>(null);
  const focusRequests = useView((view) => view.focusRequests);
  const panes = panesOf(layout);
  usePaneCommands(space.id, layout, frame);

  useEffect(() => {
    const body = frame.current?.querySelector("[data-focused=true] > .pane-body");
    if (!body || (body.contains(document.activeElement) && !isFallback(document.activeElement))) return;
    offerFocus(
      body.querySelector<HTMLElement>(
        ".composer textarea, .xterm textarea, .pane-choices button, .review-rows, .files [tabindex]",
      ),
    );
  }, [focusRequests]);

  const divided = !narrow && panes.length > 1;
  const [width, setWidth] = useState(innerWidth);
  useEffect(() => {
    const observer = new ResizeObserver(([entry]) => entry && setWidth(entry.contentRect.width));
    if (divided && frame.current) observer.observe(frame.current);
    return () => observer.disconnect();
  }, [divided]);

  const root = narrow
    ? { ...focusedPane(layout), tabs: panes.flatMap(({ tabs }) => tabs) }
    : fit(layout.root, width);
  return (
    <div className="panes-scroll">
      <div ref={frame} className="panes" style={divided ? { minWidth: leastWidth(root) } : undefined}>
        {place(root).map(({ node, box }) =>
          "tabs" in node ? (
            <PaneView
              key={node.id}
              space={space}
              pane={node}
              box={box}
              focused={node.id === layout.focus}
              alone={!divided}
              bare={narrow && !space.task}
            />
          ) : (
            <SplitLine key={node.id} space={space.id} split={node} box={box} />
          ),
        )}
      </div>
    </div>
  );
}

interface PaneProps {
  space: SpaceInfo;
  pane: Pane;
  box: Box;
  focused: boolean;
  alone: boolean;
  /** With no tabs above it. */
  bare: boolean;
}

function PaneView({ space, pane, box, focused, alone, bare }: PaneProps) {
  const { arrange } = useReins().view.getState();
  const session = useSession(pane.active);
  const claim = () => focused || arrange(space.id, (layout) => ({ ...layout, focus: pane.id }));
  return (
    <div
      className="pane"
      data-focused={focused}
      style={inPercent(box)}
      onFocus={({ target }) => isFallback(target) || claim()}
      onPointerDown={claim}
      {...useTabDrop(space.id, pane.id)}
    >
      {!bare && <TabBar space={space} pane={pane} session={session} alone={alone} />}
      <div className="pane-body">
        {session ? (
          <Boundary key={session.id}>
            <SessionView session={session} focused={focused} />
          </Boundary>
        ) : isTool(pane.active) ? (
          <ToolView tool={pane.active} folder={space.folder} task={space.task} />
        ) : (
          <EmptyPane space={space} pane={pane.id} />
        )}
      </div>
    </div>
  );
}

function SessionView({ session, focused }: { session: Session; focused: boolean }) {
  const { host } = useReins();
  const { id, folder } = session;
  const space = spaceOf(session);
  const base = useMemo(() => ({ space, folder }), [space, folder]);
  const unread = useCan("mark_read") && session.unread;
  const types = useCan("write_terminal");
  const limit = useLimit();
  const narrow = useNarrow();
  const covered = useView((view) => narrow && view.cover === "list");
  useEffect(() => {
    if (!unread || covered) return undefined;
    // A failure is ignored: the session only stays unread, and a banner already says when the window is offline.
    const read = () => document.hasFocus() && host.call("mark_read", { session: id }).catch(() => undefined);
    void read();
    addEventListener("focus", read);
    return () => removeEventListener("focus", read);
  }, [host, id, unread, covered]);
  if (session.agent === SHELL && !types)
    return (
      <Empty
        icon={EyeOff}
        title="A shell is not shown here"
        text={`${limit} Seeing a shell takes full control.`}
      />
    );
  return (
    <PathBaseContext value={base}>
      {session.surface === "chat" ? (
        <Chat session={session} />
      ) : (
        <Terminal session={session} focused={focused} />
      )}
    </PathBaseContext>
  );
}

function SplitLine({ space, split, box }: { space: string; split: Split; box: Box }) {
  const { arrange } = useReins().view.getState();
  const { id, direction, share } = split;
  const { left, top, width, height } = box;
  const across = direction === "right";
  return (
    <Divider
      label="Split"
      direction={direction}
      value={share}
      range={[15, 85]}
      style={inPercent(
        across
          ? { left: left + (width * share) / 100, top, height }
          : { left, top: top + (height * share) / 100, width },
      )}
      perPixel={({ parentElement: frame }) =>
        frame ? 100 ** 2 / (across ? frame.clientWidth * width : frame.clientHeight * height) : 0
      }
      onChange={(share) => arrange(space, (layout) => resize(layout, id, share))}
    />
  );
}
