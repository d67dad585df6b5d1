import { Plus } from "lucide-react";
import { useCall } from "../host/useCall";
import { Visible } from "../kit/Visible";
import { useChange, useSettings } from "../settings/context";

/** Allow rules for what the person keeps approving and has never denied. */
export function Suggested() {
  const change = useChange();
  const suggested = useCall("suggest_rules", {}, useSettings()).value;
  if (!suggested?.length) return null;
  return (
    <section className="rules-section" aria-label="Suggested rules">
      <h3>You keep approving these</h3>
      <ul className="card rows">
        {suggested.map(({ rule, approvals, example }) => (
          <li key={rule} className="setting">
            <div>
              <code>
                <Visible text={rule} />
              </code>
              <p className="muted truncate rules-note">
                Approved {approvals} times, last as <Visible text={example} />
              </p>
            </div>
            <button
              className="button small"
              aria-label={`Always allow ${rule}`}
              onClick={() => change({ type: "rule", change: { type: "add", kind: "allow", rule } })}
            >
              <Plus />
              Always allow
            </button>
          </li>
        ))}
      </ul>
    </section>
  );
}
