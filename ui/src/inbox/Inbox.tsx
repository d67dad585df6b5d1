/** Every request that waits, oldest first, each as the card that its session shows. */

import "./inbox.css";
import { ArrowUpRight, CircleAlert, Inbox as InboxIcon } from "lucide-react";
import { useStore } from "zustand";
import { useApp, useReins } from "../app/context";
import { useHint } from "../app/commands";
import { TitleBar } from "../app/TitleBar";
import { useMarkUsable } from "../app/usable";
import { RequestCard } from "../chat/requests/RequestCard";
import type { InboxItem } from "../generated/host";
import { Empty } from "../kit/Empty";
import { splitPath } from "../kit/paths";
import { Moment } from "../log/Moment";
import { ModeInForce } from "../modes/ModeInForce";
import { titleOf } from "../session/describe";
import { useInView } from "./hooks";
import { NotificationOffer } from "./NotificationSetting";
import { keyOf } from "./store";

export function Inbox() {
  const hint = useHint("request");
  const { inbox } = useReins();
  const items = useStore(inbox, (state) => state.items);
  const error = useStore(inbox, (state) => state.error);
  useInView(null);
  useMarkUsable(items !== undefined);
  return (
    <>
      <TitleBar title="Inbox" detail={items?.length ? `${items.length} waiting` : undefined}>
        <span className="inbox-hint muted wide-only">Next request {hint && <kbd>{hint}</kbd>}</span>
      </TitleBar>
      {error ? (
        <Empty icon={CircleAlert} title="The inbox could not be opened" text={error.message} />
      ) : !items ? (
        <p className="loading">Loading…</p>
      ) : items.length === 0 ? (
        <Empty
          icon={InboxIcon}
          title="Nothing needs you"
          text="When an agent asks for something, in any chat or terminal, it waits for you here."
        >
          <NotificationOffer />
        </Empty>
      ) : (
        <div className="inbox">
          <ol aria-label="Requests">
            {items.map((item, index) => (
              <Entry
                key={keyOf(item)}
                item={item}
                place={index}
                next={items[index + 1] ?? items[index - 1]}
              />
            ))}
          </ol>
        </div>
      )}
    </>
  );
}

function Entry({ item, place, next }: { item: InboxItem; place: number; next?: InboxItem }) {
  const { show, inbox } = useReins();
  const session = useApp((state) => state.sessions.find(({ id }) => id === item.session));
  if (!session) return null;
  return (
    <li>
      <div className="inbox-source">
        <button className="inbox-session" onClick={() => show({ type: "session", id: session.id })}>
          <strong className="truncate">{titleOf(session)}</strong>
          <ArrowUpRight />
        </button>
        <span className="truncate wide-only">
          {splitPath(session.folder)[1]} · {session.surface}
        </span>
        <span className="inbox-mode push-right">{session.mode && <ModeInForce mode={session.mode} />}</span>
      </div>
      <RequestCard
        session={session}
        position={item.position}
        request={item.request}
        subagent={item.from_subagent ? "" : undefined}
        place={place}
        onAnswer={(byKeyboard) => byKeyboard && next && inbox.setState({ wanted: keyOf(next) })}
      >
        <span className="inbox-when push-right">
          {item.mirrored && <span className="wide-only">Also asked in its terminal · </span>}
          <Moment at={item.asked} />
        </span>
      </RequestCard>
    </li>
  );
}
