/** The review at full width: a tree of the changed files, beside all of their diffs in one scroll. */

import "./review.css";
import { CircleCheck, CircleX, Columns2, Keyboard, ListTree, Rows2 } from "lucide-react";
import { useEffect, useMemo, useState, type KeyboardEvent } from "react";
import { flushSync } from "react-dom";
import { useReins, useView } from "../app/context";
import { LineCount } from "../diff/LineCount";
import type { Change, ReviewScope, Task } from "../generated/host";
import { useCall } from "../host/useCall";
import { Empty } from "../kit/Empty";
import { IconButton } from "../kit/IconButton";
import { Modal } from "../kit/Modal";
import { useRoom, WithTree } from "../kit/WithTree";
import { useKept } from "../pending/hooks";
import { offerFocus } from "../session/focus";
import { LEFT_OUT, PathsNote, Warning } from "../timeline/Notes";
import { ChangeTree } from "./ChangeTree";
import { DIFF_KEYS } from "./diffKeys";
import { Diffs, type Place } from "./Diffs";
import { FileHead } from "./FileHead";
import { totalOf, Unlisted } from "./FileList";
import { ReviewFoot } from "./ReviewFoot";
import { ScopePicker } from "./ScopePicker";
import { ALL_CHANGES, isOnDisk, useReviewing, type Reviewing } from "./useReviewing";
import { keyOf, useViewed } from "./useViewed";

const ROOM_FOR_SIDES = 1000;
const NO_FILES: Change[] = [];

export function ReviewTab({ folder, task }: { folder: string; task?: Task }) {
  const reviewing = useReviewing(folder, task);
  const scope = useView((view) => view.layouts[reviewing.space]?.scope) ?? ALL_CHANGES;
  return (
    <section className="tool review-tab" aria-label="Review">
      <Scope key={keyOf(scope)} reviewing={reviewing} scope={scope} />
      <ReviewFoot reviewing={reviewing} showsStrays={isOnDisk(scope)} />
    </section>
  );
}

function Scope({ reviewing, scope }: { reviewing: Reviewing; scope: ReviewScope }) {
  const { held } = useReins();
  const { folder, changes } = reviewing;
  const isAll = scope.type === "all";
  const own = useCall("list_scope_files", isAll ? null : { folder, scope }, isOnDisk(scope) && changes);
  const [listed, error] = isAll ? [changes, reviewing.error] : [own.value, own.error];
  const all = listed?.files ?? NO_FILES;
  const [filter, setFilter] = useState("");
  const files = useMemo(() => {
    const words = filter.toLowerCase().split(/\s+/);
    return all.filter(({ path }) => words.every((word) => path.toLowerCase().includes(word)));
  }, [all, filter]);
  const { viewed, folded, fold, toggle } = useViewed(folder, scope, all);

  // The review comes back where it was left.
  const placeKey = `place ${folder} ${keyOf(scope)}`;
  const [target, setTarget] = useState(() => held.get<Place | undefined>(placeKey, undefined));
  const [top, setTop] = useState(target?.path);

  const [box, { width, compact }] = useRoom();
  const [treeOver, setTreeOver] = useState(false);
  const [unified, setUnified] = useKept("reviewUnified", false);
  const [help, setHelp] = useState(false);
  const roomy = width >= ROOM_FOR_SIDES;
  const ready = all.length > 0;
  useEffect(() => {
    if (ready) offerFocus(box.current?.parentElement?.querySelector<HTMLElement>(".review-rows"));
  }, [box, ready]);

  function choose(path: string) {
    setTreeOver(false);
    setTarget({ path });
  }
  function markViewed(file: Change) {
    toggle(file);
    const next = viewed.has(file.path) ? undefined : files[files.indexOf(file) + 1];
    setTarget({ path: (next ?? file).path });
  }
  function onKeyDown(event: KeyboardEvent<HTMLElement>) {
    if (event.key !== "/" || event.ctrlKey || event.metaKey) return;
    if ((event.target as Element).matches("textarea, .input")) return;
    event.preventDefault();
    flushSync(() => setTreeOver(compact));
    event.currentTarget.querySelector<HTMLElement>(".with-tree-side .input")?.focus();
  }

  const side = (
    <>
      <input
        className="input"
        aria-label="Filter the files"
        placeholder="Filter the files"
        spellCheck={false}
        autoCapitalize="off"
        value={filter}
        onChange={({ target }) => setFilter(target.value)}
        onKeyDown={(event) => {
          if (event.key === "Escape") setFilter("");
          if (event.key !== "Enter" || !files[0]) return;
          event.preventDefault();
          choose(files[0].path);
        }}
      />
      <ChangeTree
        files={files}
        chosen={top}
        viewed={viewed}
        comments={reviewing.comments.all}
        onChoose={choose}
      />
      {files.length === 0 && <p role="status">No changed file has that in its path.</p>}
      <Unlisted count={listed?.unlisted ?? 0} />
    </>
  );
  const heads = {
    folded,
    target,
    onTop: setTop,
    onLeave: (place: Place) => held.set<Place | undefined>(placeKey, undefined, place),
    onViewed: markViewed,
    draw: (file: Change) => (
      <FileHead
        {...{ reviewing, scope, file }}
        folded={folded.has(file.path)}
        viewed={viewed.has(file.path)}
        onFold={() => (fold(file), file.path === top && setTarget({ path: top }))}
        onViewed={() => (toggle(file), file.path === top && setTarget({ path: top }))}
      />
    ),
  };

  return (
    <>
      <header ref={box} className="tool-bar">
        {compact && ready && (
          <IconButton
            icon={ListTree}
            label="List the files"
            aria-expanded={treeOver}
            onClick={() => setTreeOver(!treeOver)}
          />
        )}
        <ScopePicker reviewing={reviewing} scope={scope} />
        <LineCount lines={totalOf(all)} />
        <span className="review-progress muted push-right">
          {ready && `${viewed.size.toLocaleString()} of ${all.length.toLocaleString()} viewed`}
        </span>
        {roomy && (
          <IconButton
            icon={unified ? Columns2 : Rows2}
            label={unified ? "Show side by side" : "Show unified"}
            onClick={() => setUnified(!unified)}
          />
        )}
        <IconButton
          className="wide-only"
          icon={Keyboard}
          label="Keys in the review"
          onClick={() => setHelp(true)}
        />
      </header>
      <div className="tool-notes">
        {own.value?.warning && <Warning text={own.value.warning} />}
        <PathsNote label={LEFT_OUT} paths={own.value?.left_out ?? []} />
      </div>
      {error && <Empty icon={CircleX} title="Cannot list the changes" text={error.message} />}
      {!listed && !error && <p className="loading">Looking for changes…</p>}
      {listed && !ready && (
        <Empty
          icon={CircleCheck}
          title={own.value?.left_out.length ? "No other changes" : "No changes"}
          text={isOnDisk(scope) && "Edits show here as they are made."}
        />
      )}
      {ready && (
        <div className="tool" onKeyDown={onKeyDown}>
          <WithTree side={side} place={compact ? (treeOver ? "over" : "hidden") : "beside"}>
            <Diffs label="Diffs" {...{ reviewing, scope, files, heads }} split={roomy && !unified} />
          </WithTree>
        </div>
      )}
      {help && <KeysDialog onClose={() => setHelp(false)} />}
    </>
  );
}

function KeysDialog({ onClose }: { onClose(): void }) {
  return (
    <Modal title="Keys in the review" onClose={onClose}>
      <dl className="review-keys">
        {DIFF_KEYS.map(([keys = "", does]) => (
          <div key={keys}>
            <dt>
              {keys.split(" ").map((key) => (
                <kbd key={key}>{key}</kbd>
              ))}
            </dt>
            <dd>{does}</dd>
          </div>
        ))}
      </dl>
    </Modal>
  );
}
