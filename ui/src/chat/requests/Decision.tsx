import { useRef } from "react";
import { flushSync } from "react-dom";
import { useStore } from "zustand";
import { useApp, useReins } from "../../app/context";
import type { Answer, Request } from "../../generated/host";
import { useCan } from "../../host/useCan";
import { keyOf, type RequestId } from "../../inbox/store";
import { Form } from "../../kit/Form";
import { Visible } from "../../kit/Visible";
import { Always } from "./Always";
import { useAnswerDraft } from "./useAnswerDraft";
import { keyed } from "./useAnswerKeys";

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
  const { inbox, run } = useReins();
  const item = useStore(inbox, ({ items }) => items?.find((item) => keyOf(item) === keyOf(id)));
  const canAcceptEdits = useApp(({ sessions }) => {
    const mode = sessions.find((session) => session.id === id.session)?.mode;
    return (
      mode?.chosen === "ask" &&
      !mode.planning &&
      mode.offered.includes("accept-edits") &&
      !mode.restarts.includes("accept-edits")
    );
  });
  const opener = useRef<HTMLButtonElement>(null);

  function back() {
    flushSync(() => type({ always: undefined }));
    opener.current?.focus();
  }

  // The mode comes first, or the agent's next edit would ask too.
  async function acceptEdits() {
    if (await run("set_session_mode", { session: id.session, mode: "accept-edits" }))
      onAnswer({ type: "allow_once" });
  }

  if (always) return <Always id={id} proposed={rules} onAnswer={onAnswer} onBack={back} />;
  return (
    <Form className="decision" onSubmit={() => onAnswer({ type: "deny", note: note.trim() || null })}>
      {item?.loosens && !controls ? (
        <p className="decision-scope">
          This device may not give a worker a looser mode. Allow it on the computer.
        </p>
      ) : (
        <button
          type="button"
          className="button primary"
          {...keyed("Y", plan ? "Approve the plan" : "Allow once")}
          onClick={() => onAnswer({ type: "allow_once" })}
        />
      )}
      {scope && (
        <button
          type="button"
          className="button"
          title={`Covers ${scope}`}
          {...keyed("S", "Allow for this session")}
          onClick={() => onAnswer({ type: "allow_session" })}
        />
      )}
      {rules.length > 0 && (
        <button
          ref={opener}
          type="button"
          className="button"
          {...keyed("A", "Always…")}
          onClick={() => type({ always: { texts: rules } })}
        />
      )}
      {controls && item?.plain_edit && canAcceptEdits && (
        <button
          type="button"
          className="button"
          title="Allow this, and change this session's mode"
          {...keyed("E", "Accept edits")}
          onClick={acceptEdits}
        />
      )}
      <div className="decision-deny">
        <input
          className="input"
          aria-label="Note for the agent"
          placeholder={plan ? "What should change?" : "Or say what to do instead"}
          value={note}
          onChange={(event) => type({ note: event.target.value })}
        />
        <button className="button" {...keyed("N", plan ? "Keep planning" : "Deny")} />
      </div>
      {scope && (
        <p className="decision-scope session-scope">
          Allowing for this session covers <Visible text={scope} />.
        </p>
      )}
    </Form>
  );
}
