/** What the person has to know about a session before going on: why it failed, and why its mode is not the chosen one. */

import { CircleX, Info, RotateCw } from "lucide-react";
import { NextStep } from "../agents/Detection";
import { useAgent } from "../agents/useAgent";
import { useReins } from "../app/context";
import type { HostError, Session } from "../generated/host";
import { useCan } from "../host/useCan";
import { whyDifferent } from "../modes/describe";
import { WithoutGate } from "../modes/WithoutGate";
import { StarterRules } from "../rules/StarterRules";
import { TrustNotice } from "../trust/TrustNotice";

export function Notices({ session }: { session: Session }) {
  const difference = session.mode && whyDifferent(session.mode);
  return (
    <>
      {session.error && <Failure session={session} error={session.error} />}
      {difference && (
        <p className="callout" role="status">
          <Info />
          {difference}
        </p>
      )}
      {session.mode && <TrustNotice key={session.id} folder={session.folder} session={session} />}
      {session.mode && <StarterRules key={`rules ${session.id}`} session={session} />}
    </>
  );
}

function Failure({ session, error }: { session: Session; error: HostError }) {
  const { run, show } = useReins();
  const agent = useAgent(session.agent);
  const needsSetUp = error.code === "agent_missing" || error.code === "signed_out";
  const starts = useCan("start_session");
  const inSettings = starts && (error.code === "agent_missing" || error.code === "invalid");

  async function retry() {
    if (error.code === "agent_missing") await run("detect_agents", {});
    await run("start_session", { session: session.id });
  }

  return (
    <div className="callout failure" role="alert">
      <CircleX />
      <div className="failure-text">
        <p>{error.message}</p>
        {needsSetUp && agent && <NextStep agent={agent} />}
      </div>
      {inSettings && (
        <button className="button small" onClick={() => show({ type: "settings", page: "agents" })}>
          Open Settings
        </button>
      )}
      {starts && error.code === "gate_missing" && (
        <WithoutGate onConfirm={() => run("waive_gate", { session: session.id })} />
      )}
      {starts && !session.running && (
        <button className="button small" onClick={retry}>
          <RotateCw />
          Start again
        </button>
      )}
    </div>
  );
}
