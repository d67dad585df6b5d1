/** Which files of a scope the person has looked at. A mark is of one version of a file, and a viewed file is folded. */

import { useMemo, useState } from "react";
import type { Change, ReviewScope } from "../generated/host";
import { useKept } from "../pending/hooks";
import { useWorkspaceId } from "../tasks/useWorkspaceId";
import { stampOf } from "./comparisons";

export const keyOf = (scope: ReviewScope) =>
  scope.type === "commit"
    ? scope.commit
    : scope.type === "turn"
      ? `${scope.session} ${scope.turn}`
      : scope.type;

const markOf = (file: Change) => `${file.path} ${stampOf(file)}`;

export function useViewed(folder: string, scope: ReviewScope, files: Change[]) {
  const [marks, setMarks] = useKept<string[]>(`viewed ${useWorkspaceId(folder)} ${keyOf(scope)}`, []);
  /** The versions that the person has folded or unfolded by hand. */
  const [byHand, setByHand] = useState<ReadonlyMap<string, boolean | undefined>>(new Map());
  const sets = useMemo(() => {
    const marked = new Set(marks);
    const where = (wanted: (mark: string) => boolean) =>
      new Set(
        marked.size + byHand.size === 0
          ? []
          : files.filter((it) => wanted(markOf(it))).map(({ path }) => path),
      );
    return {
      viewed: where((mark) => marked.has(mark)),
      folded: where((mark) => byHand.get(mark) ?? marked.has(mark)),
    };
  }, [files, marks, byHand]);

  return {
    ...sets,
    fold: (file: Change) => setByHand(new Map(byHand).set(markOf(file), !sets.folded.has(file.path))),
    toggle(file: Change) {
      const [mark, present] = [markOf(file), new Set(files.map(markOf))];
      const others = (all: string[]) => all.filter((other) => other !== mark && present.has(other));
      setMarks((all) => (sets.viewed.has(file.path) ? others(all) : [...others(all), mark]));
      setByHand(new Map(byHand).set(mark, undefined));
    },
  };
}
