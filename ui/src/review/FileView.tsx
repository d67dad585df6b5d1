/** One file's diff, or why it has none to show. It is read again whenever the file changes. */

import { CircleX, Columns2, File, Rows2, Undo2 } from "lucide-react";
import { useState } from "react";
import { useReins } from "../app/context";
import { useNarrow } from "../app/media";
import { whyNoDiff } from "../diff/whyNoDiff";
import type { Change } from "../generated/host";
import { useCall } from "../host/useCall";
import { Empty } from "../kit/Empty";
import { IconButton } from "../kit/IconButton";
import { Visible } from "../kit/Visible";
import type { Comments } from "./useComments";
import { DiffRows } from "./DiffRows";

interface Props {
  folder: string;
  file: Change;
  comments: Comments;
  onDiscard(): void;
}

export function FileView({ folder, file: { path, from, stamp, kind }, comments, onDiscard }: Props) {
  const { preferences } = useReins().platform;
  const [split, setSplit] = useState(() => preferences.get("diff") === "split");
  const narrow = useNarrow();
  const { value: diff, error } = useCall("read_diff", { folder, path, from }, `${stamp} ${kind}`);
  const title = from ? `${from} → ${path}` : path;

  function toggle() {
    preferences.set("diff", split ? "unified" : "split");
    setSplit(!split);
  }

  return (
    <div className="review-file">
      <header>
        <h3 className="mono truncate" title={title}>
          <Visible text={title} />
        </h3>
        <IconButton
          className="wide-only"
          icon={split ? Rows2 : Columns2}
          label={split ? "Show unified" : "Show side by side"}
          onClick={toggle}
        />
        <IconButton icon={Undo2} label="Discard this file's changes" onClick={onDiscard} />
      </header>
      {error && <Empty icon={CircleX} title="Cannot show this file" text={error.message} />}
      {diff?.type === "text" ? (
        <DiffRows path={path} hunks={diff.hunks} split={split && !narrow} comments={comments} />
      ) : (
        diff && <Empty icon={File} {...whyNoDiff(diff)} />
      )}
    </div>
  );
}
