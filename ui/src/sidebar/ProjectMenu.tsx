import { FolderMinus, GitMerge, Pencil, SquareTerminal, Terminal } from "lucide-react";
import { useState } from "react";
import { useApp, useReins } from "../app/context";
import type { SessionKind } from "../app/view";
import type { Project } from "../generated/host";
import { toHostError } from "../host/errors";
import { useCan } from "../host/useCan";
import { ActionMenu } from "../kit/Menu";
import { Confirm } from "../kit/Modal";
import { RenameDialog } from "../kit/RenameDialog";
import { removalProblems } from "../tasks/removal";
import { count } from "../tasks/words";

export function ProjectMenu({
  project: { path, name },
  onStart,
}: {
  project: Project;
  onStart(kind: SessionKind): void;
}) {
  const { host, run, report, work } = useReins();
  const [renaming, setRenaming] = useState(false);
  const [warnings, setWarnings] = useState<string>();
  const renames = useCan("rename_project");
  const hasTasks = useApp(({ tasks }) => tasks.some((it) => it.project === path && it.state !== "removed"));
  const clears = useCan("clear_merged") && hasTasks;

  const clear = () =>
    work.run({ key: `clear ${path}`, about: name }, "Clearing", async () => {
      const removed = await host.call("clear_merged", { folder: path });
      const text =
        removed.length > 0 ? `Removed ${count(removed.length, "merged task")}.` : "No task is merged.";
      return removalProblems(removed) ?? { text };
    });

  const remove = (accepted?: string) =>
    host.call("remove_project", { path, accepted }).catch((thrown) => {
      const { code, message } = toHostError(thrown);
      if (code === "unconfirmed") setWarnings(message);
      else report(thrown);
    });

  return (
    <>
      <ActionMenu
        label={`Actions for ${name}`}
        about={`Project ${name}`}
        actions={[
          { label: "New agent terminal", icon: SquareTerminal, run: () => onStart("terminal") },
          { label: "New shell", icon: Terminal, run: () => onStart("shell") },
          ...(clears ? [{ label: "Clear merged tasks", icon: GitMerge, run: clear }] : []),
          ...(renames ? [{ label: "Rename project…", icon: Pencil, run: () => setRenaming(true) }] : []),
          { label: "Remove project", icon: FolderMinus, run: () => remove() },
        ]}
      />
      {renaming && (
        <RenameDialog
          title="Rename project"
          label="Name"
          kept={`name.${path}`}
          name={name}
          onRename={(name) => run("rename_project", { path, name })}
          onClose={() => setRenaming(false)}
        />
      )}
      {warnings && (
        <Confirm
          title={`Remove “${name}”?`}
          action="Remove project"
          danger
          onConfirm={() => remove(warnings)}
          onClose={() => setWarnings(undefined)}
        >
          {warnings} The project's own folder, and branches with unmerged commits, are not touched.
        </Confirm>
      )}
    </>
  );
}
