import { Archive, Copy, GitBranch, RotateCw } from "lucide-react";
import { useState } from "react";
import { useReins } from "../app/context";
import type { Task } from "../generated/host";
import { toHostError } from "../host/errors";
import { useCan } from "../host/useCan";
import { ActionMenu } from "../kit/Menu";
import { Confirm } from "../kit/Modal";

export function TaskMenu({ task }: { task: Task }) {
  const { host, run, report } = useReins();
  const [asking, setAsking] = useState<{ unmerged?: string }>();
  const manages = useCan("remove_task");
  const copy = (text: string) => () => navigator.clipboard.writeText(text).catch(report);

  function remove({ force }: { force: boolean }) {
    host.call("remove_task", { task: task.id, force }).catch((thrown) => {
      const { code, message } = toHostError(thrown);
      if (code === "unmerged") setAsking({ unmerged: message });
      else report(thrown);
    });
  }

  return (
    <>
      <ActionMenu
        label={`Actions for task ${task.name}`}
        actions={[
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
