import { useRef } from "react";
import { flushSync } from "react-dom";
import { useStore } from "zustand";
import { useReins } from "../../app/context";
import type { Answer, Request } from "../../generated/host";
import { useCan } from "../../host/useCan";
import { keyOf, type RequestId } from "../../inbox/store";
import { Form } from "../../kit/Form";
import { Visible } from "../../kit/Visible";
import { Always } from "./Always";
import { useAnswerDraft } from "./useAnswerDraft";

interface Props {
  id: RequestId;
  request: Exclude<Request, { type: "questions" }>;
  onAnswer(answer: Answer): void;
}

/** Allow, or deny with a note. Enter in the note can only deny. */
export function Decision({ id, request, onAnswer }: Props) {
  const [{ note = "", always }, type] = useAnswerDraft(id);
  const plan = request.type === "plan_review";
  const controls = useCan("would_allow");
  const scope = plan || !controls ? null : request.session_scope;
  const rules = plan || !controls ? [] : request.rules;
  const { inbox } = useReins();
  const loosens = useStore(inbox, ({ items }) => items?.find((item) => keyOf(item) === keyOf(id))?.loosens);
  const opener = useRef<HTMLButtonElement>(null);

  function back() {
    flushSync(() => type({ always: undefined }));
    opener.current?.focus();
  }

  if (always) return <Always id={id} proposed={rules} onAnswer={onAnswer} onBack={back} />;
  return (
    <Form className="decision" onSubmit={() => onAnswer({ type: "deny", note: note.trim() || null })}>
      {loosens && !controls ? (
        <p className="decision-scope">
          This device may not give a worker a looser mode. Allow it on the computer.
        </p>
      ) : (
        <button type="button" className="button primary" onClick={() => onAnswer({ type: "allow_once" })}>
          {plan ? "Approve the plan" : "Allow once"}
        </button>
      )}
      {scope && (
        <button type="button" className="button" onClick={() => onAnswer({ type: "allow_session" })}>
          Allow for this session
        </button>
      )}
      {rules.length > 0 && (
        <button
          ref={opener}
          type="button"
          className="button"
          onClick={() => type({ always: { texts: rules, scope: "user" } })}
        >
          Always…
        </button>
      )}
      <div className="decision-deny">
        <input
          className="input"
          aria-label="Note for the agent"
          placeholder={plan ? "What should change?" : "Or say what to do instead"}
          value={note}
          onChange={(event) => type({ note: event.target.value })}
        />
        <button className="button">{plan ? "Keep planning" : "Deny"}</button>
      </div>
      {scope && (
        <p className="decision-scope">
          Allowing for this session covers <Visible text={scope} />.
        </p>
      )}
    </Form>
  );
}
