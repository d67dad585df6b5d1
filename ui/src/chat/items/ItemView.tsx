/** One item of a transcript, drawn by its kind. */

import "./items.css";
import { Brain, CircleAlert, CircleHelp, CircleX, Info, Map as MapIcon } from "lucide-react";
import { memo } from "react";
import type { Item, Level } from "../../generated/host";
import { CopyButton } from "../../kit/Copy";
import { Markdown } from "../../markdown/Markdown";
import { ClosedRequest } from "../requests/ClosedRequest";
import { useChatView } from "../store";
import { itemAt } from "../transcript";
import { Fields } from "./ActionDetail";
import { Fold } from "./Fold";
import { plainOutput } from "./output";
import { Todos } from "./Todos";
import { ToolCall } from "./ToolCall";
import { UserMessage } from "./UserMessage";

const NOTICE_ICONS: Record<Level, typeof Info> = { info: Info, warning: CircleAlert, error: CircleX };

export const ItemView = memo(function ItemView({
  position,
  streaming,
}: {
  position: number;
  streaming: boolean;
}) {
  const item = useChatView((view) => itemAt(view.transcript, position));
  if (!item) return null;
  return (
    <div className="item" data-item={item.body.type}>
      <Body item={item} streaming={streaming} />
    </div>
  );
});

function Body({ item, streaming }: { item: Item; streaming: boolean }) {
  const { position, body } = item;
  const nested = useChatView((view) => view.transcript.nested.get(position));
  switch (body.type) {
    case "user":
      return <UserMessage position={position} message={body.message} />;
    case "text":
      return (
        <div className="answer reveals">
          <Markdown text={body.text} streaming={streaming} />
          <span className="revealed">
            <CopyButton text={body.text} label="Copy as markdown" />
          </span>
        </div>
      );
    case "thinking":
      return (
        <Fold
          position={position}
          icon={Brain}
          label={streaming ? "Thinking" : "Thought"}
          subject={body.text.trimStart().split("\n", 1)[0]?.replaceAll("**", "")}
        >
          <div className="thought">
            <Markdown text={body.text} streaming={streaming} />
          </div>
        </Fold>
      );
    case "tool":
      return (
        <ToolCall item={item} tool={body} steps={nested?.length}>
          {nested?.map((child) => (
            <ItemView key={child} position={child} streaming={false} />
          ))}
        </ToolCall>
      );
    case "todos":
      return <Todos todos={body.todos} />;
    case "plan":
      return (
        <section className="card panel" aria-label="Plan">
          <h2>
            <MapIcon /> Plan
          </h2>
          <Markdown text={body.text} streaming={streaming} />
        </section>
      );
    case "request":
      return (
        body.outcome && <ClosedRequest position={position} request={body.request} outcome={body.outcome} />
      );
    case "notice": {
      const Icon = NOTICE_ICONS[body.level];
      return (
        <p className="notice" data-level={body.level}>
          <Icon />
          {plainOutput(body.text)}
        </p>
      );
    }
    case "unknown":
      return (
        <Fold position={position} icon={CircleHelp} label="Unrecognised message" subject={body.label}>
          <Fields fields={body.fields} />
        </Fold>
      );
  }
}
