/** A field for one rule, checked at every key by the host's own parser. */

import type { ComponentProps } from "react";
import type { RuleKind } from "../generated/host";
import { lazyValue } from "../kit/lazy";
import { hasHidden, Visible } from "../kit/Visible";
import { LaunchText } from "../settings/launch/LaunchText";
import { loadLogic } from "../wasm";

const useLogic = lazyValue(loadLogic);

/** Gives a function that says what is wrong with a rule. Until the parser has loaded, only the host does. */
export function useRuleCheck() {
  const logic = useLogic();
  return (rule: string, kind: RuleKind) =>
    (rule.trim() && logic?.ruleProblem(rule.toWellFormed(), kind)) || undefined;
}

type Props = Omit<ComponentProps<typeof LaunchText>, "problem"> & { kind: RuleKind };

export function RuleField({ kind, ...field }: Props) {
  const { value } = field;
  const problem = useRuleCheck()(value, kind);
  // The parser counts characters, and a string's indices count UTF-16 units.
  const index = (characters: number) => [...value].slice(0, characters).join("").length;
  return (
    <div className="rule-field">
      <LaunchText
        {...field}
        problem={problem && { ...problem, start: index(problem.start), end: index(problem.end) }}
      />
      {hasHidden(value) && (
        <p className="mono muted">
          <Visible text={value} />
        </p>
      )}
    </div>
  );
}
