import { CircleCheck } from "lucide-react";
import { useApp } from "../app/context";
import { useKept, type Work } from "../pending/hooks";
import { Waiting } from "../pending/Waiting";
import { TaskNotice } from "../tasks/TaskNotice";
import { MADE_TASK } from "./form";

/** A session that waits for the link or for its new task's set-up, or has started since the person came back. */
export function Started({ work }: { work: Work }) {
  const { text, next } = work.outcome ?? {};
  const [made] = useKept<string>(MADE_TASK, "");
  const task = useApp(({ tasks }) => tasks.find(({ id }) => id === made));
  const hasMadeTask = work.waiting.some(({ calls }) => calls.length > 1);
  return (
    <>
      <Waiting work={work} />
      {hasMadeTask && task && <TaskNotice task={task} />}
      {next && (
        <p className="callout" role="status">
          <CircleCheck />
          {text}
          <button type="button" className="button small push-right" onClick={next.run}>
            {next.label}
          </button>
        </p>
      )}
    </>
  );
}
