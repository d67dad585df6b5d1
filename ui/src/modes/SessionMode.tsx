/** A session's mode as its agent reports it, beside the choice while the two differ. Picking changes it. */

import { ArrowRight, Clock, StepForward, Timer, TimerOff } from "lucide-react";
import { useState } from "react";
import { useAgent } from "../agents/useAgent";
import { useReins } from "../app/context";
import type { ModeState, PermissionMode, Session } from "../generated/host";
import { useCan } from "../host/useCan";
import type { Action } from "../kit/Menu";
import { Confirm } from "../kit/Modal";
import { useAllowed } from "../trust/allowed";
import { describeMode, setBy, whyDifferent } from "./describe";
import { Duration } from "./Duration";
import { ModeInForce, TimeLimit } from "./ModeInForce";
import { ModeName } from "./ModeName";
import { ModePicker } from "./ModePicker";

interface Props {
  session: Session;
  mode: ModeState;
  variant: "pill" | "badge";
}

/** A mode, or Full access for so many minutes or, with `null`, for the next turn. */
type ModeRequest = { mode: PermissionMode; minutes?: number | null };

const USUAL_MINUTES = 30;

function explain(mode: ModeState, { running }: Session) {
  const standing = mode.reported
    ? "Confirmed by the agent."
    : running
      ? ""
      : "It applies when the agent next starts.";
  return [
    `${describeMode(mode.chosen, mode).label} is ${setBy(mode)}.`,
    mode.timed && `When it ends, the session falls back to ${describeMode(mode.timed.then).label}.`,
    whyDifferent(mode) ?? standing,
    mode.enforcement.sentence,
  ]
    .filter(Boolean)
    .join(" ");
}

export function SessionMode({ session, mode, variant }: Props) {
  const { run } = useReins();
  const agent = useAgent(session.agent);
  const [restartIn, setRestartIn] = useState<ModeRequest>();
  const [askingTime, setAskingTime] = useState(false);
  const changes = useCan("set_session_mode");
  const times = useCan("allow_full_access");
  const note = explain(mode, session) + useAllowed(session);

  function change({ mode, minutes }: ModeRequest) {
    if (minutes === undefined) void run("set_session_mode", { session: session.id, mode });
    else void run("allow_full_access", { session: session.id, minutes });
  }

  function pick(request: ModeRequest) {
    if (mode.restarts.includes(request.mode)) setRestartIn(request);
    else change(request);
  }

  const limits = mode.enforcement.time_limits;
  const asks = mode.chosen === "ask" ? mode.enforced : agent?.info.asks;
  const fullAccess = (minutes?: number | null) => pick({ mode: "bypass", minutes });
  const timed: Action[] = [
    { label: `Full access for ${USUAL_MINUTES} minutes`, icon: Timer, run: () => fullAccess(USUAL_MINUTES) },
    ...(limits === "minutes_or_turn"
      ? [{ label: "Full access for the next turn", icon: StepForward, run: () => fullAccess(null) }]
      : []),
    { label: "Full access for another time…", icon: Clock, run: () => setAskingTime(true) },
    ...(mode.timed
      ? [{ label: "Keep Full access with no limit", icon: TimerOff, run: () => fullAccess() }]
      : []),
  ];

  return (
    <>
      <ModePicker
        label={variant === "pill" ? "Permissions" : "Session mode"}
        className={variant}
        align={variant === "pill" ? "start" : "end"}
        title={note}
        data-confirmed={mode.reported === mode.chosen}
        fixed={!changes || mode.offered.length === 0}
        value={mode.chosen}
        // A newer host's mode that this build does not know is shown as Ask too.
        again={mode.chosen === "ask"}
        modes={mode.offered}
        asks={asks}
        note={mode.restarts.length > 0 ? `${note} Picking another mode restarts the agent.` : note}
        onPick={(mode) => pick({ mode })}
        actions={times && limits !== "none" && mode.offered.includes("bypass") ? timed : undefined}
      >
        {mode.planning && <span className="mode-planning">Planning</span>}
        <ModeInForce mode={mode} />
        {mode.in_force !== mode.chosen && (
          <>
            <ArrowRight aria-hidden={false} role="img" aria-label="chosen:" />
            <ModeName mode={mode.chosen} />
            {mode.timed && <TimeLimit timed={mode.timed} />}
          </>
        )}
      </ModePicker>
      {askingTime && <Duration onPick={fullAccess} onClose={() => setAskingTime(false)} />}
      {restartIn && (
        <Confirm
          title={`Restart in ${describeMode(restartIn.mode, { enforced: agent?.info.asks }).label}?`}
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
