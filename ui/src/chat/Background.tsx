/** The commands and subagents that run in the background, each with its output and a Stop. */

import { Bot, ChevronRight, Square, Terminal } from "lucide-react";
import { useLayoutEffect, useRef, useState } from "react";
import { useReins } from "../app/context";
import type { Background as Running } from "../generated/host";
import { useCan } from "../host/useCan";
import { Refusal } from "../kit/Form";
import { IconButton } from "../kit/IconButton";
import { steady } from "../kit/steady";
import { Visible } from "../kit/Visible";
import { plainOutput } from "./items/output";
import { useChat, useChatView } from "./store";
import { useBackgroundOutput } from "./useBackgroundOutput";

export function Background() {
  const all = useChatView((view) => view.transcript.state?.background);
  if (!all?.length) return null;
  return (
    <section className="card queue background" aria-label="In the background">
      <header>{all.length} running in the background</header>
      <ul>
        {all.map((running) => (
          <Row key={running.position} {...running} />
        ))}
      </ul>
    </section>
  );
}

function Row({ position, kind, title }: Running) {
  const { run } = useReins();
  const { session } = useChat();
  const [open, setOpen] = useState(false);
  const Icon = kind === "subagent" ? Bot : Terminal;
  return (
    <li ref={steady}>
      <button className="queued-text" aria-expanded={open} onClick={() => setOpen(!open)}>
        <Icon />
        <span className={`truncate ${kind === "command" ? "mono" : ""}`}>
          <Visible text={title} />
        </span>
        <ChevronRight className="chevron" />
      </button>
      {useCan("stop_background") && (
        <IconButton
          className="stop"
          icon={Square}
          label={`Stop ${title}`}
          onClick={() => run("stop_background", { session, position })}
        />
      )}
      {open && <Output position={position} />}
    </li>
  );
}

function Output({ position }: { position: number }) {
  const { value, error } = useBackgroundOutput(position);
  const box = useRef<HTMLPreElement>(null);
  const following = useRef(true);
  useLayoutEffect(() => {
    if (following.current) box.current?.scrollTo({ top: box.current.scrollHeight });
  }, [value]);
  if (error) return <Refusal error={error} />;
  return (
    <pre
      ref={box}
      className="literal"
      tabIndex={0}
      role="group"
      aria-label="Output"
      onScroll={({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) => {
        following.current = scrollHeight - scrollTop - clientHeight < 8;
      }}
    >
      {value === undefined ? "Reading…" : plainOutput(value) || "Nothing yet."}
    </pre>
  );
}
