/** A session's mode as its agent reports it, beside the choice while the two differ. Picking changes it. */

import { ArrowRight } from "lucide-react";
import { useState, type Ref } from "react";
import { useAgent } from "../agents/useAgent";
import { useReins } from "../app/context";
import type { ModeState, PermissionMode, Session } from "../generated/host";
import { Confirm } from "../kit/Modal";
import { describeMode, inForce, setBy, whyDifferent } from "./describe";
import { ModeName } from "./ModeName";
import { ModePicker } from "./ModePicker";

interface Props {
  session: Session;
  mode: ModeState;
  variant: "pill" | "badge";
  ref?: Ref<HTMLButtonElement>;
}

export function SessionMode({ session, mode, variant, ref }: Props) {
  const { run } = useReins();
  const agent = useAgent(session.agent);
  const [restartIn, setRestartIn] = useState<PermissionMode>();
  const restarts = session.surface === "terminal" && session.running;
  const change = (mode: PermissionMode) => void run("set_session_mode", { session: session.id, mode });

  const standing = mode.reported
    ? "Confirmed by the agent."
    : session.running
      ? ""
      : "It applies when the agent next starts.";
  const note = `${describeMode(mode.chosen, mode.enforced).label} is ${setBy(mode)}. ${whyDifferent(mode) ?? standing}`;

  return (
    <>
      <ModePicker
        ref={ref}
        label={variant === "pill" ? "Permissions" : "Session mode"}
        className={variant}
        align={variant === "pill" ? "start" : "end"}
        title={note}
        data-confirmed={mode.reported === mode.chosen}
        value={mode.chosen}
        modes={mode.offered}
        asks={agent?.info.asks}
        note={restarts ? `${note} Picking another mode restarts the agent.` : note}
        onPick={restarts ? setRestartIn : change}
      >
        {mode.planning && <span className="mode-planning">Planning</span>}
        <ModeName mode={inForce(mode)} enforced={mode.enforced} />
        {inForce(mode) !== mode.chosen && (
          <>
            <ArrowRight aria-hidden={false} role="img" aria-label="chosen:" />
            <ModeName mode={mode.chosen} />
          </>
        )}
      </ModePicker>
      {restartIn && (
        <Confirm
          title={`Restart in ${describeMode(restartIn, agent?.info.asks).label}?`}
          action={session.conversation ? "Restart" : "Restart with a new conversation"}
          danger={!session.conversation}
          onConfirm={() => change(restartIn)}
          onClose={() => setRestartIn(undefined)}
        >
          {session.conversation
            ? "The agent stops what it is doing, and resumes the same conversation in the same folder."
            : "Reins knows no conversation to resume, so the agent starts afresh and will not remember this one. Your files are not touched."}
        </Confirm>
      )}
    </>
  );
}
