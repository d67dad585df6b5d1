import { ChevronRight, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { Visible } from "../../kit/Visible";
import { useChat, useChatView } from "../store";

/** No line is wider than this, and a command can be far longer. */
const SUBJECT_LENGTH = 200;

interface Props {
  position: number;
  icon: LucideIcon;
  label: string;
  subject?: string;
  mono?: boolean;
  aside?: ReactNode;
  children: ReactNode;
}

/** One quiet line of the transcript, which opens to its detail. */
export function Fold({ position, icon: Icon, label, subject = "", mono, aside, children }: Props) {
  const { fold, unfold } = useChat();
  const open = useChatView((view) => view.unfolded[position] ?? false);
  return (
    <>
      <button className="fold" aria-expanded={open} onClick={() => (open ? fold : unfold)(position)}>
        <Icon />
        <span className="fold-label">{label}</span>
        <span className={`truncate ${mono ? "mono" : ""}`}>
          <Visible text={subject.slice(0, SUBJECT_LENGTH)} />
        </span>
        {aside}
        <ChevronRight className="chevron" />
      </button>
      {open && <div className="fold-body">{children}</div>}
    </>
  );
}
