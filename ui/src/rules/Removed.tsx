import { X } from "lucide-react";
import { IconButton } from "../kit/IconButton";
import { Visible } from "../kit/Visible";

/** A rule that was removed here. It stays, in no force, until it is brought back or forgotten. */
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
