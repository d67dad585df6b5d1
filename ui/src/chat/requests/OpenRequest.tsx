/** The oldest request that waits in a chat. */

import { useNarrow } from "../../app/media";
import { useInView } from "../../inbox/hooks";
import { messageField } from "../composer/Composer";
import { useChat, useChatView } from "../store";
import { itemAt } from "../transcript";
import { MoreRequests, RequestCard } from "./RequestCard";
import { RequestSheet } from "./RequestSheet";

export function OpenRequest() {
  const { session, folder, agent, store } = useChat();
  const item = useChatView(({ transcript }) => itemAt(transcript, transcript.waiting[0] ?? -1));
  const parent = useChatView(({ transcript }) => itemAt(transcript, item?.parent ?? -1)?.body);
  const others = useChatView((view) => view.transcript.waiting.length - 1);
  const Request = useNarrow() ? RequestSheet : RequestCard;
  useInView(session);
  if (item?.body.type !== "request") return null;

  const task = parent?.type === "tool" && parent.action.type === "subagent" ? parent.action.description : "";
  return (
    <Request
      key={item.position}
      session={{ id: session, folder, agent }}
      position={item.position}
      request={item.body.request}
      subagent={item.parent === null ? undefined : task}
      onAnswer={(by) => {
        store.setState({ following: true });
        if (by === "keyboard") document.getElementById(messageField(session))?.focus();
      }}
    >
      <MoreRequests count={others} />
    </Request>
  );
}
