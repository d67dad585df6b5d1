import { ArrowUpToLine, Trash2 } from "lucide-react";
import { useRef } from "react";
import type { DiffLine } from "../diff/lines";
import { IconButton } from "../kit/IconButton";
import { useAutoHeight } from "../kit/textarea";
import { Visible } from "../kit/Visible";
import { linesOf, type Comment } from "./comments";
import type { Comments } from "./useComments";

interface Props {
  comment: Comment;
  /** Absent if the comment's line is not among them. */
  lines?: DiffLine[];
  comments: Comments;
  /** Gives the keyboard back to the diff. */
  onLeave?(): void;
  /** Names its file, for a comment that stands outside a diff. */
  named?: boolean;
}

export function CommentBox({ comment, lines, comments, onLeave, named }: Props) {
  const area = useRef<HTMLTextAreaElement>(null);
  useAutoHeight(area, comment.text);
  return (
    <div
      className="review-comment"
      onBlur={({ currentTarget, relatedTarget }) =>
        !comment.text.trim() && !currentTarget.contains(relatedTarget) && comments.remove(comment)
      }
    >
      {!lines && (
        <p className="muted truncate">
          {named ? (
            <Visible text={`${comment.path}:${comment.line.number}`} />
          ) : (
            `Line ${comment.line.number}`
          )}
          {named && !comment.outdated ? ": " : " has changed: "}
          <code>{comment.line.text}</code>
        </p>
      )}
      {lines && comment.range && <p className="muted">On {linesOf(comment)}</p>}
      <textarea
        ref={area}
        aria-label={`Comment for ${linesOf(comment)}`}
        placeholder="Tell the agent what to change"
        rows={1}
        autoFocus={comment.text === ""}
        readOnly={comments.isSending(comment)}
        value={comment.text}
        onChange={(event) => comments.edit(comment.id, event.target.value)}
        onKeyDown={(event) => event.key === "Escape" && onLeave?.()}
      />
      {lines && (
        <IconButton
          className="copy"
          icon={ArrowUpToLine}
          label="Include the line above"
          data-repeats
          onMouseDown={(event) => event.preventDefault()}
          onClick={() => comments.widen(comment, lines)}
        />
      )}
      <IconButton
        className="copy"
        icon={Trash2}
        label="Delete comment"
        onClick={() => comments.remove(comment)}
      />
    </div>
  );
}
