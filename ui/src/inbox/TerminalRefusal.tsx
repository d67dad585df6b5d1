/** Why the monitor refused one of the agent's own reads or edits. Its terminal says only "Permission denied". */

import "./inbox.css";
import { ShieldX, X } from "lucide-react";
import { useState } from "react";
import type { Session } from "../generated/host";
import { IconButton } from "../kit/IconButton";
import { Visible } from "../kit/Visible";

export function TerminalRefusal({ session, onDone }: { session: Session; onDone(): void }) {
  const [dismissed, setDismissed] = useState<string>();
  const text = session.mode?.refusal;
  if (!text || text === dismissed) return null;

  function dismiss(text: string) {
    setDismissed(text);
    onDone();
  }

  return (
    <div className="terminal-request">
      <div className="toast" role="status">
        <ShieldX />
        <p>
          <Visible text={text} />
        </p>
        <IconButton icon={X} label="Dismiss" onClick={() => dismiss(text)} />
      </div>
    </div>
  );
}
