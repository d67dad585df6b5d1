import "./diff.css";
import type { LineCounts } from "../generated/host";

export function LineCount({ lines, className = "" }: { lines: LineCounts; className?: string }) {
  return (
    <span className={`diff-count ${className}`}>
      {lines.added > 0 && <ins>+{lines.added}</ins>}
      {lines.removed > 0 && <del>−{lines.removed}</del>}
    </span>
  );
}
