/** A session's mode wherever it is shown: with the time that is left of it, and whether the gate or the monitor is missing. */

import { ShieldOff } from "lucide-react";
import type { ModeState, Timed } from "../generated/host";
import { useTimeLeft } from "./countdown";
import { ModeName } from "./ModeName";

export function ModeInForce({ mode }: { mode: ModeState }) {
  const { missing, sentence } = mode.enforcement;
  return (
    <>
      <ModeName mode={mode.in_force} enforced={mode.enforced} />
      {mode.timed && mode.in_force === "bypass" && <TimeLimit timed={mode.timed} />}
      {missing && (
        <span className="mode-gate" data-gate={mode.gate.type} title={sentence}>
          <ShieldOff />
          <span>{missing}</span>
        </span>
      )}
    </>
  );
}

export function TimeLimit({ timed: { until, turn_begun } }: { timed: Timed }) {
  return (
    <span className="mode-time">
      {until !== null ? <Countdown key={until} until={until} /> : turn_begun ? "this turn" : "next turn"}
    </span>
  );
}

function Countdown({ until }: { until: number }) {
  return (
    <span role="timer">
      {useTimeLeft(until)}
      <span className="visually-hidden"> left</span>
    </span>
  );
}
