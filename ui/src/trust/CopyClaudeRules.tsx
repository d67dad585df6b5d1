/** Offers to copy in the rules of the person's Claude Code settings that Reins does not have yet. */

import "./trust.css";
import { useState } from "react";
import { useLink } from "../app/context";
import type { ClaudeRule } from "../generated/host";
import { useCall } from "../host/useCall";
import { Modal } from "../kit/Modal";
import { withTilde } from "../kit/paths";
import { Visible } from "../kit/Visible";
import { DECISIONS } from "../rules/describe";
import { useChange, useSettings } from "../settings/context";

const count = ({ length }: unknown[]) => `${length} ${length === 1 ? "rule" : "rules"}`;

export function CopyClaudeRules() {
  const change = useChange();
  const saved = useSettings().permission;
  const home = useLink((link) => link.info?.home);
  const { value, error } = useCall("read_claude_rules", {});
  const [choosing, setChoosing] = useState(false);
  const [leftOut, setLeftOut] = useState<ClaudeRule[]>([]);
  if (error) return <p className="muted">Claude Code's rules cannot be offered. {error.message}</p>;
  const missing = value?.rules.filter(({ kind, rule }) => !saved[kind].includes(rule)) ?? [];
  const usable = missing.filter(({ problem }) => problem === null);
  const chosen = usable.filter((rule) => !leftOut.includes(rule));
  if (!value || usable.length === 0) return null;

  async function copy() {
    const changes = chosen.map(({ kind, rule }) => ({ type: "add", kind, rule }) as const);
    if (await change(...changes.map((change) => ({ type: "rule", change }) as const))) setChoosing(false);
  }

  return (
    <div className="callout">
      <p>Your Claude Code settings have {count(usable)} that Reins could apply to Codex too.</p>
      <button type="button" className="button small push-right" onClick={() => setChoosing(true)}>
        Copy them in…
      </button>
      {choosing && (
        <Modal title="Copy rules from Claude Code" onClose={() => setChoosing(false)}>
          <p className="muted">
            From <code>{withTilde(value.file, home)}</code>, which stays as it is.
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
