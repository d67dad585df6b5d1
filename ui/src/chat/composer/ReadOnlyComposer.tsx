import "./composer.css";
import { Square } from "lucide-react";
import { useReins } from "../../app/context";
import type { Session } from "../../generated/host";
import { useCan } from "../../host/useCan";
import { IconButton } from "../../kit/IconButton";
import { Limited } from "../../kit/Limited";
import { Choices } from "./Choices";

/** Stands in for the composer on a device that may not write to a chat. */
export function ReadOnlyComposer({ session }: { session: Session }) {
  const { run } = useReins();
  const stops = useCan("interrupt_chat") && (session.status === "working" || session.status === "needs_you");
  return (
    <div className="card watching">
      <Limited />
      {stops && (
        <IconButton
          className="send stop"
          icon={Square}
          label="Stop"
          onClick={() => run("interrupt_chat", { session: session.id })}
        />
      )}
      <Choices session={session} />
    </div>
  );
}
