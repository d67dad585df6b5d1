import { Archive, Copy, GitBranch, Pencil, RotateCw } from "lucide-react";
import { useState } from "react";
import { useReins } from "../app/context";
import type { Task } from "../generated/host";
import { toHostError } from "../host/errors";
import { useCan } from "../host/useCan";
import { ActionMenu } from "../kit/Menu";
import { Confirm } from "../kit/Modal";
import { RenameDialog } from "../kit/RenameDialog";
import { removalProblems } from "./removal";

export function TaskMenu({ task }: { task: Task }) {
  const { host, run, report, work } = useReins();
  const [asking, setAsking] = useState<{ unmerged?: string }>();
  const [renaming, setRenaming] = useState(false);
  const renames = useCan("rename_task");
  const manages = useCan("remove_task");
  const copy = (text: string) => () => navigator.clipboard.writeText(text).catch(report);

  function remove({ force }: { force: boolean }) {
    host.call("remove_task", { task: task.id, force }).then(
      (removed) => work.finish({ key: `remove ${task.id}`, about: "" }, removalProblems([removed])),
      (thrown) => {
        const { code, message } = toHostError(thrown);
        if (code === "unmerged") setAsking({ unmerged: message });
        else report(thrown);
      },
    );
  }

  return (
    <>
      <ActionMenu
        label={`Actions for task ${task.name}`}
        about={`Task ${task.name}`}
        actions={[
          ...(renames ? [{ label: "Rename task…", icon: Pencil, run: () => setRenaming(true) }] : []),
          { label: "Copy path", icon: Copy, run: copy(task.folder) },
          { label: "Copy branch name", icon: GitBranch, run: copy(task.branch) },
          ...(manages
            ? [
                { label: "Run set-up again", icon: RotateCw, run: () => run("run_setup", { task: task.id }) },
                { label: "Remove task…", icon: Archive, run: () => setAsking({}) },
              ]
            : []),
        ]}
      />
      {renaming && (
        <RenameDialog
          title="Rename task"
          label="Name"
          kept={`name.${task.id}`}
          name={task.name}
          onRename={(name) => run("rename_task", { task: task.id, name })}
          onClose={() => setRenaming(false)}
        />
      )}
      {asking && (
        <Confirm
          title={asking.unmerged ? "This work is not merged" : `Remove “${task.name}”?`}
          action={asking.unmerged ? "Remove anyway" : "Remove"}
          danger={!!asking.unmerged}
          onConfirm={() => remove({ force: !!asking.unmerged })}
          onClose={() => setAsking(undefined)}
        >
          {asking.unmerged ?? "Its sessions are stopped, and its worktree is put away."} You can restore it
          from Removed tasks, with its files and sessions.
        </Confirm>
      )}
    </>
  );
}
