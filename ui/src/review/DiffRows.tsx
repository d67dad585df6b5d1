/** A diff of any length, with comments under its lines. Only the rows in view are drawn and coloured. */

import { useVirtualizer } from "@tanstack/react-virtual";
import { Plus, Trash2 } from "lucide-react";
import { memo, useCallback, useMemo, useRef, type KeyboardEvent } from "react";
import { languageOf, readDiff, SIGNS, type DiffLine } from "../diff/lines";
import { pairLines } from "../diff/pairs";
import { IconButton } from "../kit/IconButton";
import { useAutoHeight } from "../kit/textarea";
import { hasHidden, Visible } from "../kit/Visible";
import { Highlighted } from "../markdown/Highlighted";
import { anchor, type Comment } from "./comments";
import type { Comments } from "./useComments";

const ROW = 20;
const LONGEST_COLOURED = 1000;
const LONGEST_SHOWN = 10_000;

interface Props {
  path: string;
  hunks: string;
  split: boolean;
  comments: Comments;
}

export function DiffRows({ path, hunks, split, comments }: Props) {
  const lines = useMemo(() => readDiff(hunks), [hunks]);
  const rows = useMemo(() => (split ? pairLines(lines) : lines.map((line) => [line])), [lines, split]);
  const placed = useMemo(
    () =>
      comments.all
        .filter((it) => it.path === path)
        .map((comment) => ({ comment, at: anchor(comment, lines) })),
    [comments.all, path, lines],
  );
  const { add } = comments;
  const comment = useCallback((line: DiffLine) => add(path, line, lines), [add, path, lines]);
  const scroller = useRef<HTMLDivElement>(null);
  const list = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW,
    overscan: 12,
  });
  const shown = list.getVirtualItems();

  return (
    <div
      ref={scroller}
      className="review-rows"
      role="group"
      aria-label={`Diff of ${path}`}
      data-split={split}
      tabIndex={0}
      onKeyDown={step}
    >
      <div className="review-sheet" style={{ height: list.getTotalSize() }}>
        {shown.map(({ index, start }) => {
          const row = rows[index] ?? [];
          const [first, last] = [row[0], row.at(-1)];
          // A comment whose line has gone stands at the top.
          const here = placed.filter(({ at }) => (at ? row.includes(at) : index === 0));
          return (
            <div key={index} ref={list.measureElement} data-index={index} style={{ top: start }}>
              {first?.kind === "hunk" ? (
                <div className="review-hunk truncate">{first.text}</div>
              ) : (
                <div className="review-row">
                  {split && (
                    <Cell
                      path={path}
                      line={first}
                      target={first?.kind === "same" ? last : first}
                      onComment={comment}
                    />
                  )}
                  <Cell path={path} line={last} target={last} onComment={comment} />
                </div>
              )}
              {here.map(({ comment, at }) => (
                <CommentBox key={comment.id} comment={comment} outdated={!at} comments={comments} />
              ))}
            </div>
          );
        })}
      </div>
    </div>
  );
}

/** Arrow keys walk from line to line, so that the diff is one stop for Tab. */
function step(event: KeyboardEvent<HTMLElement>) {
  const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!by || event.target instanceof HTMLTextAreaElement) return;
  const buttons = [...event.currentTarget.querySelectorAll<HTMLElement>("button.diff-number")];
  const at = buttons.indexOf(event.target as HTMLElement);
  const { top } = event.currentTarget.getBoundingClientRect();
  const next =
    at < 0 ? buttons.find((button) => button.getBoundingClientRect().top >= top) : buttons[at + by];
  if (!next) return;
  event.preventDefault();
  next.focus({ preventScroll: true });
  next.scrollIntoView({ block: "nearest" });
}

interface CellProps {
  path: string;
  line?: DiffLine;
  /** The line that a comment made here is about. */
  target?: DiffLine;
  onComment(line: DiffLine): void;
}

const Cell = memo(function Cell({ path, line, target, onComment }: CellProps) {
  if (!line || !target) return <div className="diff-line" data-kind="hunk" />;
  const text = line.text.replace(/\r$/, "").slice(0, LONGEST_SHOWN);
  return (
    <div className="diff-line" data-kind={line.kind}>
      <button
        type="button"
        className="diff-number"
        tabIndex={-1}
        aria-label={`Comment on ${line.kind === "removed" ? "removed " : ""}line ${line.number}`}
        onClick={() => onComment(target)}
      >
        <Plus />
        {line.number}
      </button>
      <span className="diff-sign">{SIGNS[line.kind]}</span>
      <code>
        {hasHidden(text) ? (
          <Visible text={text} />
        ) : (
          <Highlighted
            code={text}
            language={text.length <= LONGEST_COLOURED ? languageOf(path) : undefined}
          />
        )}
        {line.text.length > LONGEST_SHOWN && (
          <span className="tag">{(line.text.length - LONGEST_SHOWN).toLocaleString()} more characters</span>
        )}
      </code>
    </div>
  );
});

function CommentBox({
  comment,
  outdated,
  comments,
}: {
  comment: Comment;
  outdated: boolean;
  comments: Comments;
}) {
  const area = useRef<HTMLTextAreaElement>(null);
  useAutoHeight(area, comment.text);
  const dropIfEmpty = () => !comment.text.trim() && comments.remove(comment);
  return (
    <div className="review-comment">
      {outdated && (
        <p className="muted truncate">
          Line {comment.line.number} has changed: <code>{comment.line.text}</code>
        </p>
      )}
      <textarea
        ref={area}
        aria-label={`Comment for line ${comment.line.number}`}
        placeholder="Tell the agent what to change"
        rows={1}
        autoFocus={comment.text === ""}
        readOnly={comments.isSending(comment)}
        value={comment.text}
        onChange={(event) => comments.edit(comment.id, event.target.value)}
        onBlur={dropIfEmpty}
        onKeyDown={(event) =>
          event.key === "Escape" && area.current?.closest<HTMLElement>(".review-rows")?.focus()
        }
      />
      <IconButton
        className="copy"
        icon={Trash2}
        label="Delete comment"
        onClick={() => comments.remove(comment)}
      />
    </div>
  );
}
