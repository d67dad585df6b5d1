import { typedKey, type RequestId } from "../../inbox/store";
import type { RuleScope } from "../../generated/host";
import { useKept } from "../../pending/hooks";

export interface Reply {
  picked: string[];
  typed: string;
}

interface AnswerDraft {
  note?: string;
  replies?: Reply[];
  /** Present while the rules for "always" are being edited. */
  always?: { texts: string[]; scope?: RuleScope };
}

/** An answer in the making. It is the same wherever the request is shown, and goes when the request does. */
export function useAnswerDraft(id: RequestId) {
  const [typed, setTyped] = useKept<AnswerDraft>(typedKey(id), {});
  return [typed, (change: AnswerDraft) => setTyped((now) => ({ ...now, ...change }))] as const;
}
