/** The allow rules that "always" would save, to be read and edited first. */

import { Info } from "lucide-react";
import { useId } from "react";
import type { Answer, RuleScope } from "../../generated/host";
import { useCall } from "../../host/useCall";
import { useCan } from "../../host/useCan";
import type { RequestId } from "../../inbox/store";
import type { Option } from "../../kit/Menu";
import { Segmented } from "../../kit/Segmented";
import { hasKeyboard } from "../../kit/textarea";
import { RuleField, useRuleCheck } from "../../rules/RuleField";
import { useAnswerDraft } from "./useAnswerDraft";

const SCOPES: Option<RuleScope>[] = [
  { value: "local", label: "This project", description: "Goes into your settings, for this project alone." },
  { value: "user", label: "All my projects", description: "Goes into your settings." },
  {
    value: "project",
    label: "The repository",
    description:
      "Goes into the project's .reins/rules.toml, to be shared, where it counts while you trust the project.",
  },
];

interface Props {
  id: RequestId;
  proposed: string[];
  onAnswer(answer: Answer): void;
  onBack(): void;
}

export function Always({ id, proposed, onAnswer, onBack }: Props) {
  const title = useId();
  const [{ always }, type] = useAnswerDraft(id);
  // A host without this command is too old to keep a person's rules for one project.
  const scopes = useCan("starter_rules") ? SCOPES : SCOPES.slice(1);
  const { texts = proposed, scope = scopes === SCOPES ? "local" : "user" } = always ?? {};
  const check = useRuleCheck();
  const rules = texts.map((text) => text.trim()).filter(Boolean);
  const valid = rules.length > 0 && rules.every((rule) => !check(rule, "allow"));
  const edited = texts.some((text, index) => text !== proposed[index]);
  const covers = useCall("would_allow", valid && edited ? { ...id, rules } : null).value;
  const save = () => valid && onAnswer({ type: "allow_always", rules, scope });

  return (
    <div className="always" role="group" aria-labelledby={title}>
      <h3 id={title}>Always allow what {texts.length > 1 ? "these rules match" : "this rule matches"}</h3>
      {texts.map((text, index) => (
        <RuleField
          key={index}
          label={texts.length > 1 ? `Rule ${index + 1}` : "Rule"}
          kind="allow"
          value={text}
          autoFocus={index === 0 && hasKeyboard()}
          onChange={(text) => type({ always: { texts: texts.with(index, text), scope } })}
          onEnter={save}
        />
      ))}
      {covers === false && (
        <p className="callout" role="status">
          <Info />
          This would not match the call above, so it would be asked about again next time.
        </p>
      )}
      <div className="decision">
        <button type="button" className="button primary" disabled={!valid} onClick={save}>
          Save and allow
        </button>
        <button type="button" className="button" onClick={onBack}>
          Back
        </button>
        <Segmented
          label="Where it applies"
          value={scope}
          options={scopes}
          onPick={(scope) => type({ always: { texts, scope } })}
        />
        <p className="decision-scope">{SCOPES.find(({ value }) => value === scope)?.description}</p>
      </div>
    </div>
  );
}
