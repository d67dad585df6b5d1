import { Check, MessageSquare } from "lucide-react";
import { useMemo, useState } from "react";
import { LineCount } from "../diff/LineCount";
import type { Change } from "../generated/host";
import { Tree } from "../kit/Tree";
import { Visible } from "../kit/Visible";
import type { Comment } from "./comments";
import { Kind } from "./FileList";
import { toggled, treeOf } from "./tree";

interface Props {
  files: Change[];
  chosen?: string;
  viewed: ReadonlySet<string>;
  comments: Comment[];
  onChoose(path: string): void;
}

export function ChangeTree({ files, chosen, viewed, comments, onChoose }: Props) {
  const [closed, setClosed] = useState<ReadonlySet<string>>(new Set());
  const rows = useMemo(() => treeOf(files, closed), [files, closed]);
  return (
    <Tree
      label="Changed files"
      rows={rows}
      chosen={chosen}
      onPick={({ id, file }) => (file ? onChoose(id) : setClosed(toggled(closed, id)))}
    >
      {({ id, name, file }) => (
        <>
          {file && <Kind kind={file.kind} />}
          <span className={`truncate ${viewed.has(id) ? "muted" : ""}`}>
            <Visible text={name} />
          </span>
          {comments.some(({ path }) => path === id) && (
            <MessageSquare aria-hidden={false} role="img" aria-label="has comments" />
          )}
          {viewed.has(id) ? (
            <Check className="push-right" aria-hidden={false} role="img" aria-label="viewed" />
          ) : (
            file?.lines && <LineCount className="push-right" lines={file.lines} />
          )}
        </>
      )}
    </Tree>
  );
}
