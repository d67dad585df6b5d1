import "./entry.css";
import { Inbox } from "lucide-react";
import { useReins } from "../app/context";
import { useHosts } from "../hosts/context";
import { useInboxCount } from "./hooks";

export function InboxEntry({ current }: { current: boolean }) {
  const { show } = useReins();
  const count = useInboxCount();
  const ready = useHosts(({ ready }) => ready.length);
  return (
    <button
      className="nav-item"
      aria-current={current}
      title={ready > 0 ? `${ready} ready to review` : undefined}
      onClick={() => show({ type: "inbox" })}
    >
      <Inbox />
      Inbox
      {count > 0 && <span className="inbox-count push-right">{count}</span>}
      {count === 0 && ready > 0 && <span className="unread push-right" />}
    </button>
  );
}
