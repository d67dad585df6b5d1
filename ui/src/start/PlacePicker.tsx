import { GitBranch, GitBranchPlus, House } from "lucide-react";
import { Picker, type Option } from "../kit/Menu";
import { IN_PLACE, NEW_TASK, type Place } from "./usePlace";

export function PlacePicker({ place: { tasks, task, isNew, bases, change } }: { place: Place }) {
  const options: Option<string>[] = [
    {
      value: NEW_TASK,
      label: "New task",
      description: "A branch and a worktree of its own.",
      icon: GitBranchPlus,
    },
    { value: IN_PLACE, label: "In place", description: "The project's own folder.", icon: House },
    ...tasks.map(({ id, name }) => ({ value: id, label: name, icon: GitBranch })),
  ];
  return (
    <Picker
      label="Where"
      className="outlined"
      value={task?.id ?? (isNew ? NEW_TASK : IN_PLACE)}
      options={options.slice(bases.error ? 1 : 0)}
      note={bases.error?.message}
      onPick={(place) => change({ place })}
    />
  );
}

/** A new task's name, branch and base. */
export function NewTask({ place: { name, base, branch, bases, change } }: { place: Place }) {
  const { current, branches = [], existing = [] } = bases.value ?? {};
  const names = current === undefined ? [] : [...new Set([current, ...branches])];
  return (
    <div className="start-task">
      <GitBranch />
      <input
        aria-label="Task name"
        placeholder="Task name (optional)"
        spellCheck={false}
        value={name}
        onChange={(event) => change({ name: event.target.value })}
      />
      {existing.length > 0 && (
        <Picker
          label="Branch"
          align="end"
          value={branch ?? ""}
          options={[
            { value: "", label: "New branch" },
            ...existing.map((name) => ({ value: name, label: name })),
          ]}
          onPick={(branch) => change({ branch })}
        />
      )}
      <span className="muted">{branch ? "into" : "from"}</span>
      <Picker
        label="Base"
        align="end"
        value={base}
        options={names.map((name) => ({ value: name, label: name }))}
        onPick={(base) => change({ base })}
      />
    </div>
  );
}
