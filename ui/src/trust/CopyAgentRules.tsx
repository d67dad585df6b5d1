/** Offers to copy in the rules of the person's own agent settings that Reins does not have yet. */

import "./trust.css";
import { useState } from "react";
import { useLink } from "../app/context";
import type { OfferedRule, OfferedRules } from "../generated/host";
import { useCall } from "../host/useCall";
import { Modal } from "../kit/Modal";
import { withTilde } from "../kit/paths";
import { Visible } from "../kit/Visible";
import { DECISIONS } from "../rules/describe";
import { useChange, useSettings } from "../settings/context";

const count = ({ length }: unknown[]) => `${length} ${length === 1 ? "rule" : "rules"}`;

export function CopyAgentRules() {
  const { value } = useCall("list_offered_rules", {});
  return value?.map((offered) => <Offer key={offered.agent} offered={offered} />);
}

function Offer({ offered: { agent, file, problem, rules } }: { offered: OfferedRules }) {
  const change = useChange();
  const saved = useSettings().permission;
  const home = useLink((link) => link.info?.home);
  const [choosing, setChoosing] = useState(false);
  const [leftOut, setLeftOut] = useState<OfferedRule[]>([]);
  if (problem)
    return (
      <p className="muted">
        {agent}'s rules cannot be offered. {problem}
      </p>
    );
  const missing = rules.filter(({ kind, rule }) => !saved[kind].includes(rule));
  const usable = missing.filter((rule) => rule.problem === null);
  const chosen = usable.filter((rule) => !leftOut.includes(rule));
  if (usable.length === 0) return null;

  async function copy() {
    const changes = chosen.map(({ kind, rule }) => ({ type: "add", kind, rule }) as const);
    if (await change(...changes.map((change) => ({ type: "rule", change }) as const))) setChoosing(false);
  }

  return (
    <div className="callout">
      <p>
        Your {agent} settings have {count(usable)} that Reins could apply to your other agents too.
      </p>
      <button type="button" className="button small push-right" onClick={() => setChoosing(true)}>
        Copy them in…
      </button>
      {choosing && (
        <Modal title={`Copy rules from ${agent}`} onClose={() => setChoosing(false)}>
          <p className="muted">
            From <code>{withTilde(file, home)}</code>, which stays as it is.
          </p>
          <div className="trust-list">
            <ul className="card rows">
              {missing.map((item, index) => (
                <li key={index}>
                  <label className="trust-source">
                    <input
                      type="checkbox"
                      disabled={item.problem !== null}
                      checked={chosen.includes(item)}
                      onChange={({ target }) =>
                        setLeftOut(target.checked ? leftOut.filter((it) => it !== item) : [...leftOut, item])
                      }
                    />
                    <span className="tag">{DECISIONS[item.kind].label}</span>
                    <code>
                      <Visible text={item.rule} />
                    </code>
                  </label>
                  {item.problem && <p className="muted">Cannot be copied. {item.problem}</p>}
                </li>
              ))}
            </ul>
          </div>
          <footer>
            <button type="button" className="button" onClick={() => setChoosing(false)}>
              Cancel
            </button>
            <button type="button" className="button primary" disabled={chosen.length === 0} onClick={copy}>
              Copy {count(chosen)}
            </button>
          </footer>
        </Modal>
      )}
    </div>
  );
}
