/** The bar at the foot of a phone's screens. A session takes its room, and has a way back in its title bar. */

import "../inbox/entry.css";
import "./phone.css";
import { Inbox, MessagesSquare, ScrollText, Settings, SquarePen, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { useReins, useView } from "../app/context";
import { useCan } from "../host/useCan";
import { useInboxCount } from "../inbox/hooks";

export function Navigation() {
  const { view, perform } = useReins();
  const current = useView(({ screen, cover }) => (cover === "list" ? cover : screen.type));
  const waiting = useInboxCount();
  const starts = useCan("create_session");
  if (current === "space") return null;
  return (
    <nav className="phone-nav" aria-label="Main">
      <NavButton icon={Inbox} label="Inbox" current={current === "inbox"} go={() => perform("inbox")}>
        {waiting > 0 && <span className="inbox-count">{waiting}</span>}
      </NavButton>
      <NavButton
        icon={MessagesSquare}
        label="Sessions"
        current={current === "list"}
        go={() => view.setState({ cover: "list" })}
      />
      {starts && (
        <NavButton icon={SquarePen} label="New" current={current === "start"} go={() => perform("chat")} />
      )}
      <NavButton icon={ScrollText} label="Decisions" current={current === "log"} go={() => perform("log")} />
      <NavButton
        icon={Settings}
        label="Settings"
        current={current === "settings"}
        go={() => perform("settings")}
      />
    </nav>
  );
}

interface NavButtonProps {
  icon: LucideIcon;
  label: string;
  current: boolean;
  go(): void;
  children?: ReactNode;
}

function NavButton({ icon: Icon, label, current, go, children }: NavButtonProps) {
  return (
    <button aria-current={current ? "page" : undefined} onClick={go}>
      <Icon />
      {label}
      {children}
    </button>
  );
}
