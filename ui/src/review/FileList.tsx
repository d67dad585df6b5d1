/** The changed files. Only those in view are drawn, and arrow keys walk through all of them. */

import { useVirtualizer } from "@tanstack/react-virtual";
import { MessageSquare } from "lucide-react";
import { useId, useRef, type KeyboardEvent } from "react";
import { isNarrow } from "../app/media";
import { LineCount } from "../diff/LineCount";
import type { Change, Changes, FileStatus } from "../generated/host";
import { splitPath } from "../kit/paths";
import { Visible } from "../kit/Visible";
import type { Comment } from "./comments";

const ROW = 28;
const TOUCH_ROW = 44;

interface Props {
  changes: Changes;
  chosen: string;
  comments: Comment[];
  onChoose(path: string): void;
}

export function FileList({ changes: { files, unlisted }, chosen, comments, onChoose }: Props) {
  const id = useId();
  const scroller = useRef<HTMLDivElement>(null);
  const list = useVirtualizer({
    count: files.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => (isNarrow() ? TOUCH_ROW : ROW),
  });
  const at = files.findIndex(({ path }) => path === chosen);

  function step(event: KeyboardEvent) {
    const to = { ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: files.length - 1 }[event.key];
    const file = to === undefined ? undefined : files[to];
    if (to === undefined || !file) return;
    event.preventDefault();
    onChoose(file.path);
    list.scrollToIndex(to);
  }

  return (
    <>
      <div
        ref={scroller}
        className="review-files"
        role="listbox"
        aria-label="Changed files"
        aria-activedescendant={`${id}${at}`}
        tabIndex={0}
        onKeyDown={step}
      >
        <div style={{ height: list.getTotalSize() }}>
          {list.getVirtualItems().map(({ index, start, size }) => {
            const file = files[index];
            if (!file) return null;
            const [folder, name] = splitPath(file.path.replace(/\/$/, ""));
            return (
              <div
                key={file.path}
                id={`${id}${index}`}
                role="option"
                aria-selected={index === at}
                aria-posinset={index + 1}
                aria-setsize={files.length}
                title={file.path}
                style={{ top: start, height: size }}
                onClick={() => onChoose(file.path)}
              >
                <Kind kind={file.kind} />
                <span className="truncate">
                  <Visible text={name} />{" "}
                  <span className="muted">
                    <Visible text={folder.slice(0, -1)} />
                  </span>
                </span>
                {comments.some(({ path }) => path === file.path) && (
                  <MessageSquare aria-hidden={false} role="img" aria-label="has comments" />
                )}
                {file.lines && <LineCount className="push-right" lines={file.lines} />}
              </div>
            );
          })}
        </div>
      </div>
      <Unlisted count={unlisted} />
    </>
  );
}

export function Unlisted({ count }: { count: number }) {
  if (count === 0) return null;
  return (
    <p className="review-more muted">
      {count.toLocaleString()} more are not listed. Build output belongs in .gitignore.
    </p>
  );
}

export function totalOf(files: Change[]) {
  const sum = (side: "added" | "removed") => files.reduce((sum, { lines }) => sum + (lines?.[side] ?? 0), 0);
  return { added: sum("added"), removed: sum("removed") };
}

export function Kind({ kind }: { kind: FileStatus }) {
  return (
    <span className="review-kind" data-change={kind} role="img" aria-label={kind} title={kind}>
      {kind === "conflicted" ? "!" : kind.charAt(0).toUpperCase()}
    </span>
  );
}
