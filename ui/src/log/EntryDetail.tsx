import "../chat/items/items.css";
import { useAgentName } from "../agents/useAgent";
import { useApp, useLink, useReins } from "../app/context";
import { Facts } from "../chat/requests/Facts";
import type { LogEntry, LogFilter } from "../generated/host";
import { Modal } from "../kit/Modal";
import { withTilde } from "../kit/paths";
import { Visible } from "../kit/Visible";
import { describeMode } from "../modes/describe";
import { titleOf } from "../session/describe";
import { decidedBy, OUTCOMES } from "./describe";

interface Props {
  entry: LogEntry;
  onFilter(filter: LogFilter): void;
  onClose(): void;
}

export function EntryDetail({ entry, onFilter, onClose }: Props) {
  const { show } = useReins();
  const home = useLink((link) => link.info?.home);
  const agent = useAgentName(entry.agent);
  const session = useApp((state) => state.sessions.find(({ id }) => id === entry.session));
  const { label } = OUTCOMES[entry.outcome];
  return (
    <Modal title={entry.tool ? `${label}: ${entry.tool}` : label} onClose={onClose}>
      {entry.subject && (
        <pre className="literal">
          <Visible text={entry.subject} />
        </pre>
      )}
      <Facts
        facts={{
          When: new Date(entry.at).toLocaleString(),
          Mode: describeMode(entry.mode).label,
          "Decided by": decidedBy(entry),
          Why: entry.explanation,
          "Your note": entry.note,
          Session: `${session ? titleOf(session) : "Removed"} · ${agent}`,
          Where: withTilde(entry.folder, home),
        }}
      />
      <footer>
        <button
          className="button"
          onClick={() => {
            onClose();
            onFilter({ session: entry.session });
          }}
        >
          Only this session
        </button>
        {session && (
          <button
            className="button"
            onClick={() => {
              onClose();
              show({ type: "session", id: session.id });
            }}
          >
            Open the session
          </button>
        )}
      </footer>
    </Modal>
  );
}
