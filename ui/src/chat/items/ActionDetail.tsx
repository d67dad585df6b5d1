/** All of what a tool call does, with nothing cut and nothing hidden. */

import "./items.css";
import type { ComponentType, ReactNode } from "react";
import { Diff } from "../../diff/Diff";
import { firstChange } from "../../diff/lines";
import { Linked } from "../../files/Linked";
import type { Action, Field } from "../../generated/host";
import { Visible } from "../../kit/Visible";
import { useShortPath } from "../store";
import { CHANGE_VERBS, describeAction } from "./actions";

const WithLinks = (props: { text: string; line?: number }) => <Linked {...props} as={Visible} />;

export function ActionDetail({ action }: { action: Action }) {
  return <ActionView action={action} short={useShortPath()} Text={WithLinks} />;
}

/** The same outside a chat. With `plain`, code is not coloured. */
export function ActionView({
  action,
  short,
  plain,
  Text = Visible,
}: {
  action: Action;
  short(path: string): string;
  plain?: boolean;
  /** Draws paths and commands. An open request has no links, which would lead away from it. */
  Text?: ComponentType<{ text: string; line?: number }>;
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
          title={
            <Text
              text={moved_to ? `${short(path)} → ${short(moved_to)}` : short(path)}
              line={firstChange(diff)}
            />
          }
        />
      ));
    case "subagent":
      return (
        <Literal prose>
          <Visible text={action.prompt} />
        </Literal>
      );
    case "other":
      return <Fields fields={[{ name: "Tool", value: action.name }, ...action.fields]} />;
    case "command":
    case "read":
    case "search":
    case "fetch":
      return (
        <Literal>
          <Text text={describeAction(action, short).subject} />
        </Literal>
      );
  }
}

function Literal({ children, prose }: { children: ReactNode; prose?: boolean }) {
  return <pre className={`literal ${prose ? "prose" : ""}`}>{children}</pre>;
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
