import { ChevronRight, FileText, Undo2 } from "lucide-react";
import { LineCount } from "../diff/LineCount";
import type { Change, ReviewScope } from "../generated/host";
import { IconButton } from "../kit/IconButton";
import { splitPath } from "../kit/paths";
import { Visible } from "../kit/Visible";
import { Kind } from "./FileList";
import { isOnDisk, type Reviewing } from "./useReviewing";

interface Props {
  reviewing: Reviewing;
  scope: ReviewScope;
  file: Change;
  folded: boolean;
  viewed: boolean;
  onFold(): void;
  onViewed(): void;
}

/** Stands over a file's diff in the review's tab. The arrow keys reach its controls. */
export function FileHead({ reviewing, scope, file, folded, viewed, onFold, onViewed }: Props) {
  const { path, from, kind, lines } = file;
  const [folder, name] = splitPath(path);
  return (
    <div className="review-file-head">
      <button type="button" tabIndex={-1} aria-expanded={!folded} title={path} onClick={onFold}>
        <ChevronRight className="chevron" />
        <Kind kind={kind} />
        <span className="mono muted truncate">
          <Visible text={from ? `${from} → ${folder}` : folder} />
        </span>
        <span className="mono truncate">
          <Visible text={name} />
        </span>
        {lines && <LineCount className="wide-only" lines={lines} />}
      </button>
      {kind !== "deleted" && (
        <IconButton
          tabIndex={-1}
          icon={FileText}
          label={`Open ${path}`}
          onClick={() => reviewing.open(file)}
        />
      )}
      {isOnDisk(scope) && (
        <IconButton
          tabIndex={-1}
          icon={Undo2}
          label={`Discard ${path}`}
          onClick={() => reviewing.discardFile(scope, file)}
        />
      )}
      <label>
        <input
          type="checkbox"
          tabIndex={-1}
          aria-label={`Viewed ${path}`}
          checked={viewed}
          onChange={onViewed}
        />
        <span className="wide-only">Viewed</span>
      </label>
    </div>
  );
}
