import { Ban, Check, CircleSlash, CircleX, Hourglass, LoaderCircle } from "lucide-react";
import { useMemo, type ReactNode } from "react";
import { useReins } from "../../app/context";
import { DiffCount } from "../../diff/Diff";
import { Linked } from "../../files/Linked";
import type { Body, Item, ToolStatus } from "../../generated/host";
import { CopyButton } from "../../kit/Copy";
import { Markdown } from "../../markdown/Markdown";
import { useChat, useChatView, useShortPath } from "../store";
import { allows, itemAt } from "../transcript";
import { useBackgroundOutput } from "../useBackgroundOutput";
import { ActionDetail } from "./ActionDetail";
import { describeAction } from "./actions";
import { Fold } from "./Fold";
import { plainOutput } from "./output";

const ENDINGS = {
  failed: { icon: CircleX, label: "Failed" },
  denied: { icon: Ban, label: "Denied" },
  stopped: { icon: CircleSlash, label: "Stopped" },
};

interface Props {
  item: Item;
  tool: Extract<Body, { type: "tool" }>;
  /** How many items a subagent has produced. They are the children. */
  steps?: number;
  children?: ReactNode;
}

export function ToolCall({ item, tool: { action, status, output }, steps, children }: Props) {
  const { icon, label, subject, prose } = describeAction(action, useShortPath());
  const allowed = useChatView(({ transcript }) => allows(itemAt(transcript, item.position + 1), item));
  const inBackground = useChatView(({ transcript }) =>
    transcript.state?.background.some(({ position }) => position === item.position),
  );
  const aside = (
    <>
      {action.type === "edit" && <DiffCount diffs={action.changes.map(({ diff }) => diff)} />}
      {steps && <span className="fold-aside">{steps === 1 ? "1 step" : `${steps} steps`}</span>}
      {allowed && (
        <span className="fold-aside">
          <Check />
          Allowed
        </span>
      )}
      {inBackground ? <span className="fold-aside">In the background</span> : <StatusMark status={status} />}
    </>
  );
  // The diff says all that an edit's own report would.
  const reports = output !== "" && !(action.type === "edit" && status === "done");
  return (
    <Fold position={item.position} icon={icon} label={label} subject={subject} mono={!prose} aside={aside}>
      <ActionDetail action={action} />
      {inBackground && action.type !== "subagent" && <KeepCurrent position={item.position} />}
      {children && <div>{children}</div>}
      {reports &&
        (action.type === "subagent" ? (
          <Markdown text={output} />
        ) : (
          <Output output={output} status={status} />
        ))}
      {item.clipped && <ShowAll position={item.position} />}
    </Fold>
  );
}

function KeepCurrent({ position }: { position: number }) {
  useBackgroundOutput(position);
  return null;
}

function StatusMark({ status }: { status: ToolStatus }) {
  // A request can wait for hours, and nothing should move meanwhile.
  const waiting = useChatView((view) => view.transcript.waiting.length > 0);
  if (status === "done") return null;
  if (status === "running") {
    const Icon = waiting ? Hourglass : LoaderCircle;
    return (
      <Icon
        className={waiting ? undefined : "spin"}
        aria-hidden={false}
        role="img"
        aria-label="Not finished"
      />
    );
  }
  const { icon: Icon, label } = ENDINGS[status];
  return (
    <span className="fold-aside" data-status={status}>
      <Icon />
      {label}
    </span>
  );
}

function Output({ output, status }: { output: string; status: ToolStatus }) {
  const text = useMemo(() => plainOutput(output), [output]);
  return (
    <div className="output reveals">
      <pre className="literal" tabIndex={0} role="group" aria-label="Output">
        {status === "running" ? text : <Linked text={text} />}
      </pre>
      <span className="revealed">
        <CopyButton text={text} label="Copy output" />
      </span>
    </div>
  );
}

function ShowAll({ position }: { position: number }) {
  const { report } = useReins();
  const { loadWhole } = useChat();
  return (
    <button className="button small" onClick={() => loadWhole(position).catch(report)}>
      Show the whole output
    </button>
  );
}
