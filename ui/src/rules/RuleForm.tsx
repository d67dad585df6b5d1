import { useState } from "react";
import type { RuleKind, RuleLists } from "../generated/host";
import { Segmented } from "../kit/Segmented";
import { DECISIONS } from "./describe";
import { RuleField, useRuleCheck } from "./RuleField";

const kind = (value: RuleKind, example: string, empty: string) => ({
  value,
  label: DECISIONS[value].label,
  example,
  empty,
});

export const KINDS = [
  kind("deny", "Bash(git push *)", "Nothing yet. What a deny rule matches is refused without asking."),
  kind("ask", "Bash(npm publish *)", "Nothing yet. What an ask rule matches always waits for you."),
  kind("allow", "Bash(npm test *)", "Nothing yet. What an allow rule matches goes ahead unasked."),
];

interface Props {
  rules: RuleLists;
  editing?: { kind: RuleKind; rule: string; onCancel(): void };
  onSave(kind: RuleKind, rule: string): Promise<boolean>;
}

/** Adds a rule, or changes one. */
export function RuleForm({ rules, editing, onSave }: Props) {
  const [kind, setKind] = useState(editing?.kind ?? "deny");
  const [text, setText] = useState(editing?.rule ?? "");
  const rule = text.trim();
  const unchanged = editing?.kind === kind && editing.rule === rule;
  const repeats = !unchanged && rules[kind].includes(rule);
  const ready = !useRuleCheck()(rule, kind) && rule !== "" && !repeats;

  async function save() {
    if (unchanged) editing.onCancel();
    // The next rule may already be under way.
    else if (ready && (await onSave(kind, rule))) setText((now) => (now === text ? "" : now));
  }

  return (
    <div
      className="rule-form"
      role="group"
      aria-label={editing ? "Edit the rule" : "Add a rule"}
      onKeyDown={(event) => event.key === "Escape" && editing?.onCancel()}
    >
      <Segmented label="Kind of rule" value={kind} options={KINDS} onPick={setKind} />
      <RuleField
        label={editing ? "Rule" : "New rule"}
        kind={kind}
        placeholder={KINDS.find(({ value }) => value === kind)?.example}
        autoFocus={editing !== undefined}
        value={text}
        onChange={setText}
        onEnter={save}
      />
      <button className="button primary" disabled={!ready} onClick={save}>
        {editing ? "Save" : repeats ? "Added" : "Add"}
      </button>
      {editing ? (
        <button className="button" onClick={editing.onCancel}>
          Cancel
        </button>
      ) : (
        <p className="rules-note muted">
          Such as <code>Bash(git push *)</code>, <code>Read(./secrets/**)</code>, <code>Edit(*.lock)</code>,{" "}
          <code>WebFetch(domain:docs.rs)</code>, <code>mcp__server__tool</code>.
        </p>
      )}
    </div>
  );
}
