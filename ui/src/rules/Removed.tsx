import { X } from "lucide-react";
import { IconButton } from "../kit/IconButton";
import { Visible } from "../kit/Visible";

/** The row of a rule that was removed here. It offers to undo that until the person dismisses it. */
export function Removed({ rule, onUndo, onForget }: { rule: string; onUndo(): void; onForget(): void }) {
  return (
    <li className="rule rule-removed">
      <span className="muted">
        Removed{" "}
        <del>
          <Visible text={rule} />
        </del>
      </span>
      <button className="button small" aria-label={`Undo removing ${rule}`} onClick={onUndo}>
        Undo
      </button>
      <IconButton icon={X} label={`Forget ${rule}`} onClick={onForget} />
    </li>
  );
}
