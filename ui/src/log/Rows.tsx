/** The log's rows. Only those in view are drawn, and older ones are read as the end comes near. */

import { useVirtualizer } from "@tanstack/react-virtual";
import { memo, useCallback, useEffect, useRef, useState } from "react";
import { useAgentName } from "../agents/useAgent";
import { useApp, useLink } from "../app/context";
import type { LogEntry } from "../generated/host";
import { shortPath } from "../kit/paths";
import { Visible } from "../kit/Visible";
import { ModeName } from "../modes/ModeName";
import { titleOf } from "../session/describe";
import { decidedBy, OUTCOMES } from "./describe";
import { TimeLabel } from "../kit/TimeLabel";
import type { Entries } from "./store";

const ESTIMATED_ROW_PX = 37;
const PREFETCH_ROWS = 20;
/** More than any row has room for. */
const LONGEST_LINE = 300;

interface Props extends Entries {
  onOlder(): void;
  onOpen(id: number): void;
}

export function Rows({ entries, more, onOlder, onOpen }: Props) {
  const scroller = useRef<HTMLDivElement>(null);
  const [scrolled, setScrolled] = useState(false);
  const virtualizer = useVirtualizer({
    count: entries.length,
    getScrollElement: () => scroller.current,
    getItemKey: useCallback((index: number) => entries[index]?.id ?? index, [entries]),
    estimateSize: () => ESTIMATED_ROW_PX,
    // At the top new rows come into view. Further down, the row being read keeps its place.
    anchorTo: scrolled ? "end" : "start",
    scrollEndThreshold: -Infinity,
    overscan: 8,
  });
  const visible = virtualizer.getVirtualItems();
  const nearEnd = (visible.at(-1)?.index ?? 0) > entries.length - PREFETCH_ROWS;
  const oldest = entries.at(-1)?.id;
  useEffect(() => {
    if (nearEnd && more) onOlder();
  }, [nearEnd, more, oldest, onOlder]);

  return (
    <>
      <div className="log-row log-head wide-only" aria-hidden>
        <span>When</span>
        <span>Outcome</span>
        <span>Call</span>
        <span>Decided by</span>
        <span className="log-session">Session</span>
      </div>
      <div
        ref={scroller}
        className="log"
        onScroll={(event) => setScrolled(event.currentTarget.scrollTop > 0)}
      >
        <ol aria-label="Decisions" style={{ height: virtualizer.getTotalSize() }}>
          {visible.map(({ key, index, start }) => (
            <li key={key} ref={virtualizer.measureElement} data-index={index} style={{ top: start }}>
              {entries[index] && <Row entry={entries[index]} onOpen={onOpen} />}
            </li>
          ))}
        </ol>
      </div>
    </>
  );
}

const Row = memo(function Row({ entry, onOpen }: { entry: LogEntry; onOpen(id: number): void }) {
  const home = useLink((link) => link.info?.home);
  const agent = useAgentName(entry.agent);
  const session = useApp((state) => state.sessions.find(({ id }) => id === entry.session));
  const { label, icon: Icon } = OUTCOMES[entry.outcome];
  const subject = entry.tool === "Bash" ? entry.subject : shortPath(entry.subject, entry.folder, home);
  return (
    <button className="log-row" onClick={() => onOpen(entry.id)}>
      <TimeLabel at={entry.at} />
      <span className="log-outcome" data-outcome={entry.outcome}>
        <Icon />
        {label}
      </span>
      <span className="log-call truncate">
        {entry.outcome === "mode_changed" ? (
          <ModeName mode={entry.mode} />
        ) : (
          <>
            <span className="muted">{entry.tool}</span>{" "}
            <code>
              <Visible text={subject.slice(0, LONGEST_LINE)} />
            </code>
          </>
        )}
      </span>
      <span className={`log-by truncate ${entry.decider === "rule" ? "mono" : ""}`}>
        <Visible text={decidedBy(entry)} />
      </span>
      <span className="log-session truncate">{session ? titleOf(session) : agent}</span>
    </button>
  );
});
