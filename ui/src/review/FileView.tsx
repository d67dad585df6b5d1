/** One file's diff, in the changes pane. */

import { Columns2, FileText, Rows2, Undo2 } from "lucide-react";
import { useMemo, useState } from "react";
import { useReins } from "../app/context";
import { useNarrow } from "../app/media";
import type { Change } from "../generated/host";
import { IconButton } from "../kit/IconButton";
import { Visible } from "../kit/Visible";
import { Diffs } from "./Diffs";
import { ALL_CHANGES, type Reviewing } from "./useReviewing";

export function FileView({ reviewing, file }: { reviewing: Reviewing; file: Change }) {
  const { preferences } = useReins().platform;
  const [split, setSplit] = useState(() => preferences.get("diff") === "split");
  const narrow = useNarrow();
  const files = useMemo(() => [file], [file]);
  const title = file.from ? `${file.from} → ${file.path}` : file.path;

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
        {file.kind !== "deleted" && (
          <IconButton icon={FileText} label="Open this file" onClick={() => reviewing.open(file)} />
        )}
        <IconButton
          className="wide-only"
          icon={split ? Rows2 : Columns2}
          label={split ? "Show unified" : "Show side by side"}
          onClick={toggle}
        />
        <IconButton
          icon={Undo2}
          label="Discard this file's changes"
          onClick={() => reviewing.discardFile(ALL_CHANGES, file)}
        />
      </header>
      <Diffs
        label={`Diff of ${file.path}`}
        reviewing={reviewing}
        scope={ALL_CHANGES}
        files={files}
        split={split && !narrow}
      />
    </div>
  );
}
