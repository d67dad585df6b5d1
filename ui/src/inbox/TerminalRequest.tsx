/** A terminal's oldest request. It lies over the screen, since taking room from it would make the agent redraw. */

import "./inbox.css";
import { ChevronDown, ChevronUp, CircleDot } from "lucide-react";
import { useState } from "react";
import { useStore } from "zustand";
import { useShallow } from "zustand/shallow";
import { useAgentName } from "../agents/useAgent";
import { useReins } from "../app/context";
import { useNarrow } from "../app/media";
import { MoreRequests, RequestCard } from "../chat/requests/RequestCard";
import { RequestSheet } from "../chat/requests/RequestSheet";
import type { InboxItem, Session } from "../generated/host";
import { IconButton } from "../kit/IconButton";
import { keyOf } from "./store";
import { TerminalRefusal } from "./TerminalRefusal";

interface Props {
  session: Session;
  /** Gives the focus back to the terminal. */
  onDone(): void;
}

export function TerminalRequest(props: Props) {
  const [item, ...others] = useStore(
    useReins().inbox,
    useShallow(({ items = [] }) => items.filter(({ session }) => session === props.session.id)),
  );
  const narrow = useNarrow();
  if (!item) return <TerminalRefusal {...props} />;
  if (!narrow) return <Overlay key={item.position} {...props} item={item} others={others} />;
  return (
    <div className="terminal-request">
      <p className="visually-hidden" role="status">
        A request is waiting for your answer.
      </p>
      <RequestSheet
        key={item.position}
        session={props.session}
        position={item.position}
        request={item.request}
        subagent={item.from_subagent ? "" : undefined}
        onAnswer={(by) => by === "keyboard" && props.onDone()}
      >
        <MoreRequests count={others.length} />
      </RequestSheet>
    </div>
  );
}

function Overlay({ session, item, others, onDone }: Props & { item: InboxItem; others: InboxItem[] }) {
  const { inbox } = useReins();
  const agent = useAgentName(session.agent);
  // The agent's own prompt must stay in sight.
  const [open, setOpen] = useState(!item.mirrored);
  const wanted = useStore(inbox, (state) => state.wanted === keyOf(item));
  if (wanted && !open) setOpen(true);

  function hide() {
    setOpen(false);
    onDone();
  }

  return (
    <div className="terminal-request" onKeyDown={(event) => event.key === "Escape" && hide()}>
      <p className="visually-hidden" role="status">
        {agent} is waiting for your answer.
      </p>
      {open ? (
        <RequestCard
          session={session}
          position={item.position}
          request={item.request}
          subagent={item.from_subagent ? "" : undefined}
          onAnswer={onDone}
        >
          <MoreRequests count={others.length} />
          <IconButton icon={ChevronUp} label="Show the terminal" onClick={hide} />
        </RequestCard>
      ) : (
        <button
          className={`button ${item.mirrored ? "" : "primary"}`}
          onClick={() => inbox.setState({ wanted: keyOf(item) })}
        >
          <CircleDot />
          {item.mirrored ? "Answer in the terminal, or here" : `${agent} is waiting for you`}
          {others.length > 0 && ` (${others.length + 1})`}
          <ChevronDown />
        </button>
      )}
    </div>
  );
}
