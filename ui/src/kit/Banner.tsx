import { X, type LucideIcon } from "lucide-react";
import { useState, type ReactNode } from "react";
import { IconButton } from "./IconButton";
import { steady } from "./steady";

interface Props {
  icon: LucideIcon;
  role: "alert" | "status";
  action?: ReactNode;
  children: ReactNode;
}

/** A toast for a lasting state, such as being offline. It covers part of the page, so the person can hide it. */
export function Banner({ icon: Icon, role, action, children }: Props) {
  const [hidden, setHidden] = useState(false);
  if (hidden) return null;
  return (
    <div className="toast" role={role}>
      <Icon />
      <p>{children}</p>
      <span ref={steady} className="toast-actions">
        {action}
        <IconButton icon={X} label="Hide" onClick={() => setHidden(true)} />
      </span>
    </div>
  );
}
