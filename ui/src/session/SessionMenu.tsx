import { CircleStop, Pencil, Play, Trash2 } from "lucide-react";
import { useState } from "react";
import { useReins } from "../app/context";
import type { Session } from "../generated/host";
import { useCan } from "../host/useCan";
import { Form } from "../kit/Form";
import { ActionMenu } from "../kit/Menu";
import { Confirm, Modal } from "../kit/Modal";
import { useKept } from "../pending/hooks";
import { titleOf } from "./describe";

export function SessionMenu({ session, label }: { session: Session; label: string }) {
  const { run } = useReins();
  const [dialog, setDialog] = useState<"rename" | "remove">();
  if (!useCan("stop_session")) return null;
  const close = () => setDialog(undefined);
  const stop = { label: "Stop", icon: CircleStop, run: () => run("stop_session", { session: session.id }) };
  const resume = {
    label: session.conversation ? "Resume" : "Start again",
    icon: Play,
    run: () => run("start_session", { session: session.id }),
  };
  return (
    <>
      <ActionMenu
        label={label}
        actions={[
          { label: "Rename…", icon: Pencil, run: () => setDialog("rename") },
          session.running ? stop : resume,
          { label: "Remove…", icon: Trash2, run: () => setDialog("remove") },
        ]}
      />
      {dialog === "rename" && <Rename session={session} onClose={close} />}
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

function Rename({ session, onClose }: { session: Session; onClose(): void }) {
  const { run } = useReins();
  const [typed, setTitle] = useKept<string | undefined>(`title.${session.id}`, undefined);
  const title = typed ?? session.title;
  function close() {
    setTitle(undefined);
    onClose();
  }
  return (
    <Modal title="Rename session" onClose={close}>
      <Form
        onSubmit={() => {
          close();
          void run("rename_session", { session: session.id, title: title.trim() });
        }}
      >
        <input
          className="input"
          aria-label="Title"
          data-autofocus
          value={title}
          onFocus={(event) => event.target.select()}
          onChange={(event) => setTitle(event.target.value)}
        />
        <footer>
          <button className="button primary" disabled={!title.trim()}>
            Rename
          </button>
        </footer>
      </Form>
    </Modal>
  );
}
