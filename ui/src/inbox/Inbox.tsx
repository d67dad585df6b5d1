/** Every request that waits on any host, oldest first, each as the card that its session shows, and then the finished turns. */

import "./inbox.css";
import { ArrowUpRight, CircleAlert, Inbox as InboxIcon } from "lucide-react";
import { useStore } from "zustand";
import { ReinsContext, useReins } from "../app/context";
import { useHint } from "../app/commands";
import { TitleBar } from "../app/TitleBar";
import { RequestCard } from "../chat/requests/RequestCard";
import type { InboxItem } from "../generated/host";
import { EachHost, useHosts } from "../hosts/context";
import { HostTag } from "../hosts/HostMark";
import type { HostRequest } from "../hosts/store";
import { Empty } from "../kit/Empty";
import { splitPath } from "../kit/paths";
import { TimeLabel } from "../kit/TimeLabel";
import { ModeInForce } from "../modes/ModeInForce";
import { titleOf } from "../session/describe";
import { useInView } from "./hooks";
import { NotificationOffer } from "./NotificationSetting";
import { Ready } from "./Ready";
import { keyOf } from "./store";

export function Inbox() {
  const hint = useHint("request");
  const { inbox } = useReins();
  const loaded = useStore(inbox, (state) => state.items !== undefined);
  const items = useHosts(({ waiting }) => waiting);
  const ready = useHosts(({ ready }) => ready);
  const error = useStore(inbox, (state) => state.error);
  return (
    <>
      <TitleBar title="Inbox" detail={items.length ? `${items.length} waiting` : undefined}>
        <span className="inbox-hint muted wide-only">Next request {hint && <kbd>{hint}</kbd>}</span>
      </TitleBar>
      <EachHost>
        <AllInView />
      </EachHost>
      {error && items.length === 0 ? (
        <Empty icon={CircleAlert} title="The inbox could not be opened" text={error.message} />
      ) : !loaded && items.length === 0 ? (
        <p className="loading">Loading…</p>
      ) : items.length + ready.length === 0 ? (
        <Empty
          icon={InboxIcon}
          title="Nothing needs you"
          text="When an agent asks for something or finishes, in any chat or terminal, it waits for you here."
        >
          <NotificationOffer />
        </Empty>
      ) : (
        <div className="inbox">
          {items.length === 0 && <p className="inbox-calm muted">Nothing needs your answer.</p>}
          <ol aria-label="Requests">
            {items.map(({ reins, item }, index) => (
              <ReinsContext key={`${reins.name} ${keyOf(item)}`} value={reins}>
                <InboxRow item={item} next={items[index + 1] ?? items[index - 1]} />
              </ReinsContext>
            ))}
          </ol>
          {ready.length > 0 && <Ready ready={ready} />}
        </div>
      )}
    </>
  );
}

function AllInView() {
  useInView(null);
  return null;
}

function InboxRow({ item, next }: { item: InboxItem; next?: HostRequest }) {
  const { show, app, name } = useReins();
  const session = useStore(app, (state) => state?.sessions.find(({ id }) => id === item.session));
  if (!session) return null;
  return (
    <li>
      <div className="inbox-source">
        <button className="inbox-session" onClick={() => show({ type: "session", id: session.id })}>
          <strong className="truncate">{titleOf(session)}</strong>
          <ArrowUpRight />
        </button>
        <HostTag name={name} />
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
        onAnswer={(by) => by === "keyboard" && next?.reins.inbox.setState({ wanted: keyOf(next.item) })}
      >
        <span className="inbox-when push-right">
          {item.mirrored && <span className="wide-only">Also asked in its terminal · </span>}
          <TimeLabel at={item.asked} />
        </span>
      </RequestCard>
    </li>
  );
}
