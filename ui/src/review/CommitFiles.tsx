/** The uncommitted files, each with a box for whether the commit takes it. */

import { LineCount } from "../diff/LineCount";
import type { Change } from "../generated/host";
import { Visible } from "../kit/Visible";
import { count } from "../tasks/words";

/** The first box chooses or leaves out the rest too. */
const MOST_SHOWN = 500;

interface Props {
  files: Change[];
  unlisted: number;
  leftOut: string[];
  onChange(leftOut: string[]): void;
}

export function CommitFiles({ files, unlisted, leftOut, onChange }: Props) {
  const left = new Set(leftOut);
  const chosen = files.filter(({ path }) => !left.has(path)).length;
  const isAll = chosen === files.length;
  const hidden = Math.max(0, files.length - MOST_SHOWN) + unlisted;
  return (
    <div className="card commit-files" role="group" aria-label="Files to commit">
      <label className="commit-choice">
        <input
          type="checkbox"
          checked={isAll}
          onChange={() => onChange(isAll ? files.map(({ path }) => path) : [])}
        />
        {isAll ? "All" : `${chosen.toLocaleString()} of`} {count(files.length + unlisted, "file")}
      </label>
      <ul>
        {files.slice(0, MOST_SHOWN).map(({ path, kind, lines }) => (
          <li key={path}>
            <label className="commit-choice" title={path}>
              <input
                type="checkbox"
                checked={!left.has(path)}
                onChange={() =>
                  onChange(left.has(path) ? leftOut.filter((it) => it !== path) : [...leftOut, path])
                }
              />
              <span className="truncate">
                <Visible text={path} />
              </span>
              <span className="muted push-right">{kind === "modified" ? "" : kind}</span>
              {lines && <LineCount lines={lines} />}
            </label>
          </li>
        ))}
        {hidden > 0 && <li className="commit-choice muted">And {count(hidden, "more file")}</li>}
      </ul>
    </div>
  );
}
