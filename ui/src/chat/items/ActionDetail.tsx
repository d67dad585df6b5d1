/** All of what a tool call does, with nothing cut and nothing hidden. */

import "./items.css";
import { Diff } from "../../diff/Diff";
import type { Action, Field } from "../../generated/host";
import { Visible } from "../../kit/Visible";
import { useShortPath } from "../store";
import { CHANGE_VERBS, describeAction } from "./actions";

export function ActionDetail({ action }: { action: Action }) {
  return <ActionView action={action} short={useShortPath()} />;
}

/** The same outside a chat. With `plain`, code is not coloured. */
export function ActionView({
  action,
  short,
  plain,
}: {
  action: Action;
  short(path: string): string;
  plain?: boolean;
}) {
  switch (action.type) {
    case "edit":
      return action.changes.map(({ path, kind, moved_to, diff }, index) => (
        <Diff
          key={index}
          path={path}
          diff={diff}
          plain={plain}
          now={index === 0}
          verb={CHANGE_VERBS[kind]}
          title={moved_to ? `${short(path)} → ${short(moved_to)}` : short(path)}
        />
      ));
    case "subagent":
      return <Literal text={action.prompt} prose />;
    case "other":
      return <Fields fields={[{ name: "Tool", value: action.name }, ...action.fields]} />;
    case "command":
    case "read":
    case "search":
    case "fetch":
      return <Literal text={describeAction(action, short).subject} />;
  }
}

function Literal({ text, prose }: { text: string; prose?: boolean }) {
  return (
    <pre className={`literal ${prose ? "prose" : ""}`}>
      <Visible text={text} />
    </pre>
  );
}

export function Fields({ fields }: { fields: Field[] }) {
  if (fields.length === 0) return <p className="muted">It has no content.</p>;
  return (
    <dl className="fields literal">
      {fields.map(({ name, value }, index) => (
        <div key={index}>
          <dt>
            <Visible text={name} />
          </dt>
          <dd>
            <Visible text={value} />
          </dd>
        </div>
      ))}
    </dl>
  );
}
