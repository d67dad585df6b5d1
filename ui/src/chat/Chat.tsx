import "./chat.css";
import { CircleAlert } from "lucide-react";
import { useEffect, useState } from "react";
import { useStore } from "zustand";
import { useReins } from "../app/context";
import type { Session } from "../generated/host";
import { useCan } from "../host/useCan";
import { Empty } from "../kit/Empty";
import { Notices } from "../session/Notices";
import { AtLimit } from "./AtLimit";
import { Background } from "./Background";
import { Composer } from "./composer/Composer";
import { Queue } from "./composer/Queue";
import { ReadOnlyComposer } from "./composer/ReadOnlyComposer";
import { ChatContext, createChat } from "./store";
import { Timeline } from "./Timeline";
import { TranscriptView } from "./TranscriptView";

export function Chat({ session }: { session: Session }) {
  const { host, drafts } = useReins();
  const [chat] = useState(() => createChat(host, drafts, session));
  useEffect(() => chat.watch(), [chat]);
  const opened = useStore(chat.store, (view) => view.opened);
  const error = useStore(chat.store, (view) => view.error);
  const writes = useCan("send_message");

  if (error) return <Empty icon={CircleAlert} title="This chat could not be opened" text={error.message} />;
  if (!opened) return <p className="loading">Opening the chat…</p>;
  return (
    <ChatContext value={chat}>
      <TranscriptView
        status={session.status}
        turnBegan={session.turn_began}
        failure={session.error?.message}
      />
      <div className="chat-foot chat-column">
        <Notices session={session} />
        {session.error?.code === "usage_limit" && <AtLimit account={session.account} />}
        <Timeline session={session} />
        <Background />
        <Queue />
        {writes ? <Composer session={session} /> : <ReadOnlyComposer session={session} />}
      </div>
    </ChatContext>
  );
}
