import type { RuleKind, RuleLists } from "../generated/host";
import { Segmented } from "../kit/Segmented";
import { useKept } from "../pending/hooks";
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
  /** Where what is typed is kept. */
  id: string;
  rules: RuleLists;
  editing?: { kind: RuleKind; rule: string; onCancel(): void };
  onSave(kind: RuleKind, rule: string): Promise<boolean>;
}

/** Adds a rule, or changes one. */
export function RuleForm({ id, rules, editing, onSave }: Props) {
  const [typed, setTyped] = useKept<{ kind?: RuleKind; text?: string }>(id, {});
  const { kind = editing?.kind ?? "deny", text = editing?.rule ?? "" } = typed;
  const rule = text.trim();
  const unchanged = editing?.kind === kind && editing.rule === rule;
  const repeats = !unchanged && rules[kind].includes(rule);
  const ready = !useRuleCheck()(rule, kind) && rule !== "" && !repeats;

  function cancel() {
    setTyped({});
    editing?.onCancel();
  }

  async function save() {
    if (unchanged) return cancel();
    if (!ready || !(await onSave(kind, rule))) return;
    // The next rule may already be under way.
    setTyped((now) => (editing ? {} : now.text === text ? { kind: now.kind } : now));
  }

  return (
    <div
      className="rule-form"
      role="group"
      aria-label={editing ? "Edit the rule" : "Add a rule"}
      onKeyDown={(event) => event.key === "Escape" && editing && cancel()}
    >
      <Segmented
        label="Kind of rule"
        value={kind}
        options={KINDS}
        onPick={(kind) => setTyped({ ...typed, kind })}
      />
      <RuleField
        label={editing ? "Rule" : "New rule"}
        kind={kind}
        placeholder={KINDS.find(({ value }) => value === kind)?.example}
        autoFocus={editing !== undefined}
        value={text}
        onChange={(text) => setTyped({ ...typed, text })}
        onEnter={save}
      />
      <button className="button primary" disabled={!ready} onClick={save}>
        {editing ? "Save" : repeats ? "Added" : "Add"}
      </button>
      {editing ? (
        <button className="button" onClick={cancel}>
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
