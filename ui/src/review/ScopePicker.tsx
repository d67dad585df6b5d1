import { FileDiff, GitCommitHorizontal, MessageSquare, Pencil } from "lucide-react";
import { useState } from "react";
import { useReins } from "../app/context";
import type { ReviewScope, ScopeChoice } from "../generated/host";
import { useCall } from "../host/useCall";
import { Picker } from "../kit/Menu";
import { spellOut } from "../kit/Visible";
import { ALL_CHANGES, type Reviewing } from "./useReviewing";
import { keyOf } from "./useViewed";

const ICONS = { all: FileDiff, uncommitted: Pencil, commit: GitCommitHorizontal, turn: MessageSquare };

/** For a scope that is not, or not yet, among the choices. */
const titleOf = (scope: ReviewScope) =>
  scope.type === "commit"
    ? scope.commit.slice(0, 8)
    : scope.type === "turn"
      ? `Turn ${scope.turn}`
      : "Uncommitted";

export function ScopePicker({
  reviewing: { folder, task, space },
  scope,
}: {
  reviewing: Reviewing;
  scope: ReviewScope;
}) {
  const { view } = useReins();
  // The commits and turns are asked for each time that the person reaches for them.
  const [reached, setReached] = useState(0);
  const wanted = reached > 0 || scope.type === "commit";
  const { value: listed = [], error } = useCall("list_scopes", wanted ? { folder } : null, reached);
  const uncommitted = { title: "Uncommitted", detail: "Since the last commit" };
  const choices: ScopeChoice[] = task
    ? [
        { scope: ALL_CHANGES, title: "All changes", detail: `Against ${task.base}` },
        { scope: { type: "uncommitted" }, ...uncommitted },
        ...listed,
      ]
    : [{ scope: ALL_CHANGES, ...uncommitted }, ...listed];
  if (!choices.some((choice) => keyOf(choice.scope) === keyOf(scope)))
    choices.push({ scope, title: titleOf(scope), detail: "" });

  function pick(key: string) {
    const scope = choices.find((choice) => keyOf(choice.scope) === key)?.scope;
    view.getState().arrange(space, (layout) => ({ ...layout, scope }));
  }
  const reach = () => setReached((times) => times + 1);
  return (
    <Picker
      label="Show"
      value={keyOf(scope)}
      options={choices.map(({ scope, title, detail }) => ({
        value: keyOf(scope),
        label: spellOut(title),
        description: spellOut(detail),
        icon: ICONS[scope.type],
      }))}
      note={error?.message}
      onPick={pick}
      onPointerEnter={reach}
      onFocus={reach}
    />
  );
}
