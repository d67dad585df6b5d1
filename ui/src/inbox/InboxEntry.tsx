import "./entry.css";
import { Inbox } from "lucide-react";
import { useReins } from "../app/context";
import { useInboxCount } from "./hooks";

export function InboxEntry({ current }: { current: boolean }) {
  const { show } = useReins();
  const count = useInboxCount();
  return (
    <button className="nav-item" aria-current={current} onClick={() => show({ type: "inbox" })}>
      <Inbox />
      Inbox
      {count > 0 && <span className="inbox-count push-right">{count}</span>}
    </button>
  );
}
