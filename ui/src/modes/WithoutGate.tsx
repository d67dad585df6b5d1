import { ShieldOff } from "lucide-react";
import { useState } from "react";
import { Confirm } from "../kit/Modal";

/** Goes beside a `gate_missing` error. */
export function WithoutGate({ onConfirm }: { onConfirm(): void }) {
  const [asking, setAsking] = useState(false);
  return (
    <>
      <button type="button" className="button small without-gate" onClick={() => setAsking(true)}>
        <ShieldOff />
        Go on without the gate…
      </button>
      {asking && (
        <Confirm
          title="Go on without the gate?"
          action="Go on without it"
          danger
          onConfirm={onConfirm}
          onClose={() => setAsking(false)}
        >
          The agent still runs in this session's mode, but your rules and the guards on secrets, git and
          agents' configuration will not apply to it. Its badge will say so. Other sessions are not affected.
        </Confirm>
      )}
    </>
  );
}
