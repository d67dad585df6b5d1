/** What a task has to tell of its making or removal, such as that the remote could not be reached. */

import "./tasks.css";
import { Info, X } from "lucide-react";
import { useReins } from "../app/context";
import type { Task } from "../generated/host";
import { useCan } from "../host/useCan";
import { IconButton } from "../kit/IconButton";
import { Output } from "./Output";

export function TaskNews({ task }: { task: Task }) {
  const { run } = useReins();
  const dismisses = useCan("dismiss_notice");
  if (!task.notice) return null;
  const [text, ...output] = task.notice.split("\n");
  return (
    <div className="callout reported task-notice" role="note" aria-label="Notice">
      <Info />
      <p role="status">{text}</p>
      {dismisses && (
        <IconButton
          className="copy"
          icon={X}
          label="Dismiss"
          onClick={() => run("dismiss_notice", { task: task.id })}
        />
      )}
      {output.length > 0 && <Output text={output.join("\n")} />}
    </div>
  );
}
