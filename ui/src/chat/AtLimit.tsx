import { AlarmClock, GitFork } from "lucide-react";
import { useReins } from "../app/context";
import { useCan } from "../host/useCan";
import { moment } from "../usage/describe";
import { useChat, useChatView } from "./store";

/** The ways on from a usage limit. */
export function AtLimit() {
  const { run } = useReins();
  const { session, store } = useChat();
  const resets = useChatView((view) => view.transcript.state?.resets);
  const waits = useChatView((view) => view.transcript.state?.awaits_reset);
  if (!useCan("resume_at_reset")) return null;
  return (
    <div className="at-limit">
      {resets && waits && <span role="status">Goes on by itself at {moment(resets)}.</span>}
      {resets && (
        <button
          className="button"
          onClick={() => run(waits ? "interrupt_chat" : "resume_at_reset", { session })}
        >
          <AlarmClock />
          {waits ? "Call it off" : `Resume at the reset, ${moment(resets)}`}
        </button>
      )}
      <button className="button" onClick={() => store.setState({ dialog: { type: "fork" } })}>
        <GitFork />
        Go on with another agent…
      </button>
    </div>
  );
}
