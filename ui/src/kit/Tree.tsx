/** A tree of files, as a flat list of its open rows. Only those in view are drawn, and it is one stop for Tab. */

import "./tree.css";
import { useVirtualizer } from "@tanstack/react-virtual";
import { ChevronRight } from "lucide-react";
import {
  useEffect,
  useEffectEvent,
  useId,
  useRef,
  useState,
  type KeyboardEvent,
  type ReactNode,
} from "react";
import { isNarrow } from "../app/media";

const ROW = 28;
const TOUCH_ROW = 44;

export interface TreeRow {
  id: string;
  depth: number;
  /** Absent for a row that holds no others. */
  open?: boolean;
}

interface Props<Row> {
  label: string;
  rows: Row[];
  /** The id of the row that is shown beside the tree. It is kept in view. */
  chosen?: string;
  onPick(row: Row): void;
  children(row: Row): ReactNode;
}

export function Tree<Row extends TreeRow>({ label, rows, chosen, onPick, children }: Props<Row>) {
  const id = useId();
  const scroller = useRef<HTMLDivElement>(null);
  const list = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => (isNarrow() ? TOUCH_ROW : ROW),
  });
  const [walked, setWalked] = useState<{ from?: string; to: string }>();
  const active = walked && walked.from === chosen ? walked.to : chosen;
  const found = rows.findIndex((row) => row.id === active);
  const at = Math.max(found, 0);
  const reveal = useEffectEvent(() => list.scrollToIndex(at));
  const isListed = found >= 0;
  useEffect(() => void (isListed && reveal()), [active, isListed]);

  function onKeyDown(event: KeyboardEvent) {
    const row = rows[at];
    if (!row || event.ctrlKey || event.metaKey || event.altKey) return;
    const parent = rows.findLastIndex(({ depth }, index) => index < at && depth < row.depth);
    const moves = { ArrowDown: at + 1, ArrowUp: at - 1, ArrowRight: at + 1, ArrowLeft: parent };
    const to = { ...moves, Home: 0, End: rows.length - 1 }[event.key];
    const toggles = row.open !== undefined && event.key === (row.open ? "ArrowLeft" : "ArrowRight");
    if (toggles || event.key === "Enter" || event.key === " ") onPick(row);
    else if (to === undefined) return;
    else setWalked({ from: chosen, to: (rows[to] ?? row).id });
    event.preventDefault();
  }

  if (rows.length === 0) return null;
  const shown = list.getVirtualItems();
  return (
    <div
      ref={scroller}
      className="tree"
      role="tree"
      aria-label={label}
      aria-activedescendant={shown.some(({ index }) => index === at) ? `${id}${at}` : undefined}
      tabIndex={0}
      onKeyDown={onKeyDown}
    >
      <div style={{ height: list.getTotalSize() }}>
        {shown.map(({ index, start, size }) => {
          const row = rows[index];
          if (!row) return null;
          return (
            <div
              key={row.id}
              id={`${id}${index}`}
              role="treeitem"
              aria-level={row.depth + 1}
              aria-expanded={row.open}
              aria-selected={row.id === chosen}
              data-active={index === at}
              title={row.id}
              style={{ top: start, height: size, paddingLeft: 8 + row.depth * 12 }}
              onClick={() => {
                setWalked({ from: chosen, to: row.id });
                onPick(row);
              }}
            >
              {row.open !== undefined && <ChevronRight className="chevron" />}
              {children(row)}
            </div>
          );
        })}
      </div>
    </div>
  );
}
