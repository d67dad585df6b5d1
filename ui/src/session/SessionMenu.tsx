import {
  CircleStop,
  GitFork,
  History,
  MessageSquare,
  Pencil,
  Play,
  SquareTerminal,
  Trash2,
  Undo2,
} from "lucide-react";
import { useState } from "react";
import { useAgent } from "../agents/useAgent";
import { useReins } from "../app/context";
import type { Session } from "../generated/host";
import { useCan } from "../host/useCan";
import { ActionMenu } from "../kit/Menu";
import { Confirm } from "../kit/Modal";
import { RenameDialog } from "../kit/RenameDialog";
import { ForkDialog, TurnsDialog, UndoDialog } from "../timeline/dialogs";
import { titleOf } from "./describe";

export function SessionMenu({
  session,
  label,
  inPalette,
}: {
  session: Session;
  label: string;
  inPalette?: boolean;
}) {
  const { run, host, show, work } = useReins();
  const [dialog, setDialog] = useState<"rename" | "remove" | "fork" | "turns" | "undo">();
  // A terminal's turns are known only through its gate.
  const hasTurns =
    session.surface === "chat" || (session.mode !== null && session.mode.gate.type !== "absent");
  const rewinds = useCan("rewind_session") && hasTurns;
  const agent = useAgent(session.agent);
  if (!useCan("stop_session")) return null;
  const close = () => setDialog(undefined);
  const stop = { label: "Stop", icon: CircleStop, run: () => run("stop_session", { session: session.id }) };
  const resume = {
    label: session.conversation ? "Resume" : "Start again",
    icon: Play,
    run: () => run("start_session", { session: session.id }),
  };
  const switchSurface = () =>
    work.run({ key: `switch ${session.id}`, about: titleOf(session) }, "Switching", async () => {
      const { id } = await host.call("switch_surface", { session: session.id });
      return void show({ type: "session", id });
    });
  const otherSurface =
    session.surface === "chat"
      ? { label: "Go on as a terminal", icon: SquareTerminal, run: switchSurface }
      : { label: "Go on as a chat", icon: MessageSquare, run: switchSurface };
  const timeline = [
    ...(agent?.switches_surface ? [otherSurface] : []),
    session.surface === "chat"
      ? { label: "Fork or hand over…", icon: GitFork, run: () => setDialog("fork") }
      : { label: "Turns and rewind…", icon: History, run: () => setDialog("turns") },
    { label: "Undo last rewind…", icon: Undo2, run: () => setDialog("undo") },
  ];
  return (
    <>
      <ActionMenu
        label={label}
        about={inPalette ? `Session ${titleOf(session)}` : undefined}
        actions={[
          { label: "Rename…", icon: Pencil, run: () => setDialog("rename") },
          session.running ? stop : resume,
          ...(rewinds ? timeline : []),
          { label: "Remove…", icon: Trash2, run: () => setDialog("remove") },
        ]}
      />
      {dialog === "rename" && (
        <RenameDialog
          title="Rename session"
          label="Title"
          kept={`title.${session.id}`}
          name={session.title}
          onRename={(title) => run("rename_session", { session: session.id, title })}
          onClose={close}
        />
      )}
      {dialog === "fork" && <ForkDialog session={session} onClose={close} />}
      {dialog === "turns" && <TurnsDialog session={session} onClose={close} />}
      {dialog === "undo" && <UndoDialog session={session} onClose={close} />}
      {dialog === "remove" && (
        <Confirm
          title={`Remove “${titleOf(session)}”?`}
          action="Remove"
          danger
          onConfirm={() => run("remove_session", { session: session.id })}
          onClose={close}
        >
          The session is stopped, and its {session.surface === "chat" ? "transcript" : "scrollback"} is
          deleted for good. Files in the project are not touched.
        </Confirm>
      )}
    </>
  );
}
