import { CircleAlert } from "lucide-react";
import { useEffect, useEffectEvent, useRef, useState } from "react";
import { MOD, shortcutOf } from "../app/keys";
import { CopyButton } from "../kit/Copy";
import { Confirm } from "../kit/Modal";
import type { Edit } from "./useEdit";

const LINE_PX = 20;

/** The text as a field, with the caret at the start of `line`. */
export function FileEditor({ path, edit, line = 1 }: { path: string; edit: Edit; line?: number }) {
  const area = useRef<HTMLTextAreaElement>(null);
  const enter = useEffectEvent((field: HTMLTextAreaElement) => {
    const caret = edit.text.split("\n", line - 1).reduce((sum, { length }) => sum + length + 1, 0);
    field.setSelectionRange(caret, caret);
    field.focus({ preventScroll: true });
    field.scrollTop = line * LINE_PX - field.clientHeight / 3;
  });
  useEffect(() => void (area.current && enter(area.current)), []);
  return (
    <textarea
      ref={area}
      className="file-editor mono"
      aria-label={`Edit ${path}`}
      wrap="off"
      spellCheck={false}
      autoCapitalize="off"
      autoCorrect="off"
      readOnly={!!edit.work.doing}
      value={edit.text}
      onChange={({ target }) => edit.type(target.value)}
      onKeyDown={(event) => {
        if (shortcutOf(event) !== `${MOD}+S`) return;
        event.preventDefault();
        void edit.save();
      }}
    />
  );
}

export function EditButtons({ edit }: { edit: Edit }) {
  const [asking, setAsking] = useState(false);
  const busy = !!edit.work.doing;
  return (
    <>
      <button
        type="button"
        className="button quiet"
        disabled={busy}
        onClick={() => (edit.changed ? setAsking(true) : edit.giveUp())}
      >
        Cancel
      </button>
      <button
        type="button"
        className="button primary"
        disabled={busy || !edit.changed || edit.overtaken}
        onClick={edit.save}
      >
        Save
      </button>
      {asking && (
        <Confirm
          title="Give up this edit?"
          action="Give up"
          danger
          onConfirm={edit.giveUp}
          onClose={() => setAsking(false)}
        >
          What you typed is lost. The file stays as it is on disk.
        </Confirm>
      )}
    </>
  );
}

/** Says why an edit cannot be saved as it is. `problem` is why the file can no longer be read. */
export function EditNotice({ edit, problem }: { edit: Edit; problem?: string }) {
  if (!problem && (!edit.overtaken || edit.work.doing)) return null;
  return (
    <div className="callout wrapping" role="alert">
      <CircleAlert />
      <p>
        {problem ??
          "This file has changed on disk since you began. Your edit is kept, and has not replaced it."}
      </p>
      <CopyButton text={edit.text} label="Copy my text" caption="Copy my text" />
      {!problem && (
        <button type="button" className="button small" onClick={edit.merge}>
          Merge with the new version
        </button>
      )}
    </div>
  );
}
