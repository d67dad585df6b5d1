/** The diff of one turn, a file at a time. */

import "./timeline.css";
import { useState } from "react";
import { Diff } from "../diff/Diff";
import { LineCount } from "../diff/LineCount";
import { whyNoDiff } from "../diff/whyNoDiff";
import type { Change } from "../generated/host";
import { useCall } from "../host/useCall";
import { Refusal } from "../kit/Form";
import { Modal } from "../kit/Modal";
import { Visible } from "../kit/Visible";
import { LEFT_OUT, PathsNote, Warning } from "./Notes";

/** So many diffs are read at a time. */
const PAGE = 20;
const VERBS = {
  added: "Added",
  deleted: "Deleted",
  modified: "Edited",
  renamed: "Moved",
  conflicted: "Edited",
};

interface Props {
  session: string;
  turn: number;
}

export function TurnChanges({ onClose, ...turn }: Props & { onClose(): void }) {
  const { value, error } = useCall("list_turn_changes", turn);
  const [shown, setShown] = useState(PAGE);
  const more = (value?.files.length ?? 0) - shown;
  return (
    <Modal title="Changes in this turn" onClose={onClose}>
      <div className="turn-changes">
        <Refusal error={error} />
        {!value && !error && <p className="muted">Reading the changes…</p>}
        {value?.warning && <Warning text={value.warning} />}
        {value?.files.slice(0, shown).map((file) => (
          <FileChange key={file.path} {...turn} file={file} />
        ))}
        {more > 0 && (
          <button type="button" className="button" onClick={() => setShown(shown + PAGE)}>
            Show more ({more.toLocaleString()} left)
          </button>
        )}
        <PathsNote label={LEFT_OUT} paths={value?.left_out ?? []} />
      </div>
    </Modal>
  );
}

function FileChange({ file: { path, kind, lines }, ...turn }: Props & { file: Change }) {
  const { value: diff, error } = useCall("read_turn_diff", { ...turn, path });
  if (diff?.type === "text")
    return <Diff path={path} title={path} verb={VERBS[kind]} diff={diff.hunks} now />;
  return (
    <figure className="diff">
      <figcaption>
        <span className="muted">{VERBS[kind]}</span>
        <span className="mono">
          <Visible text={path} />
        </span>
        {lines && <LineCount lines={lines} />}
        <span className="muted">{error?.message ?? (diff && whyNoDiff(diff).title)}</span>
      </figcaption>
    </figure>
  );
}
