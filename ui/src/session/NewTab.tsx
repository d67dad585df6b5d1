/** Starting another session in a task or project: from the `+` beside the tabs, or from a pane that is empty. */

import { MessageSquare, Plus, SquareTerminal, Terminal } from "lucide-react";
import { useShallow } from "zustand/shallow";
import { useApp, useReins } from "../app/context";
import { moveTab, openTab, panesOf } from "../app/layout";
import { spaceOf } from "../app/view";
import { SHELL, type Surface } from "../generated/host";
import { useCan } from "../host/useCan";
import { Limited } from "../kit/Limited";
import { ActionMenu, type Action } from "../kit/Menu";
import { titleOf } from "./describe";
import type { SpaceInfo } from "./Panes";
import { StatusIcon } from "./Status";

const MOST_RECENT = 6;

interface Props {
  space: SpaceInfo;
  pane: number;
}

function useStarters({ space, pane }: Props): Action[] {
  const { createSession, view, work } = useReins();
  const agents = useApp((state) => state.agents).flatMap(({ info, presence }) =>
    presence.type === "found" ? [info] : [],
  );

  if (!useCan("create_session")) return [];

  async function start(agent: string, surface: Surface) {
    const session = await createSession({
      folder: space.folder,
      task: space.task?.id,
      agent,
      surface,
    });
    view
      .getState()
      .arrange(
        space.id,
        (layout) =>
          panesOf(layout).some(({ id }) => id === pane)
            ? moveTab(layout, session.id, pane)
            : openTab(layout, session.id),
        { focus: true },
      );
  }
  // While one waits for the link, asking for the same again starts no second.
  const starter = (agent: string, surface: Surface) => () =>
    work.run(
      { key: `tab ${space.id} ${agent} ${surface}`, about: "New tab" },
      "Starting",
      async () => void (await start(agent, surface)),
    );

  return [
    ...agents
      .filter(({ chat }) => chat)
      .map(({ id, name }) => ({ label: `Chat with ${name}`, icon: MessageSquare, run: starter(id, "chat") })),
    ...agents.map(({ id, name }) => ({
      label: `${name} in a terminal`,
      icon: SquareTerminal,
      run: starter(id, "terminal"),
    })),
    { label: "Shell", icon: Terminal, run: starter(SHELL, "terminal") },
  ];
}

export function NewTab(props: Props) {
  return (
    <ActionMenu label="New tab" icon={Plus} className="new-tab" align="start" actions={useStarters(props)} />
  );
}

export function EmptyPane({ space, pane }: Props) {
  const { arrange } = useReins().view.getState();
  const starters = useStarters({ space, pane });
  const sessions = useApp(
    useShallow(({ sessions }) =>
      sessions.filter((session) => spaceOf(session) === space.id).slice(0, MOST_RECENT),
    ),
  );
  return (
    <div className="pane-choices">
      {starters.length > 0 ? <h2>Start</h2> : <Limited />}
      {starters.map(({ label, icon: Icon, run }) => (
        <button key={label} className="nav-item" onClick={run}>
          <Icon />
          {label}
        </button>
      ))}
      {sessions.length > 0 && <h2>Show here</h2>}
      {sessions.map((session) => (
        <button
          key={session.id}
          className="nav-item"
          onClick={() => arrange(space.id, (layout) => moveTab(layout, session.id, pane), { focus: true })}
        >
          <StatusIcon session={session} />
          <span className="truncate">{titleOf(session)}</span>
        </button>
      ))}
    </div>
  );
}
