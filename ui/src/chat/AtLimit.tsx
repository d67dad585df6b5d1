import { AlarmClock, GitFork, UserRound } from "lucide-react";
import { useAgent } from "../agents/useAgent";
import { useReins } from "../app/context";
import { DEFAULT_ACCOUNT } from "../generated/host";
import { useCan } from "../host/useCan";
import { moment } from "../usage/describe";
import { useChat, useChatView } from "./store";

/** The ways on from a usage limit. */
export function AtLimit({ account = DEFAULT_ACCOUNT }: { account?: string }) {
  const { run } = useReins();
  const { session, store, agent } = useChat();
  const { accounts = [], sign_in } = useAgent(agent) ?? {};
  const others = [{ name: DEFAULT_ACCOUNT, sign_in }, ...accounts].filter(
    ({ name, sign_in }) => name !== account && sign_in !== "signed_out",
  );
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
      {others.map(({ name }) => (
        <button
          key={name}
          className="button"
          onClick={() => run("set_chat_account", { session, account: name, resume: true })}
        >
          <UserRound />
          Go on with the {name} account
        </button>
      ))}
      <button className="button" onClick={() => store.setState({ dialog: { type: "fork" } })}>
        <GitFork />
        Go on with another agent…
      </button>
    </div>
  );
}
