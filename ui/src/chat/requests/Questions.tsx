/** The form for an agent's questions, which are answered or skipped together. */

import { useId } from "react";
import type { Answer, Question } from "../../generated/host";
import type { RequestId } from "../../inbox/store";
import { Form } from "../../kit/Form";
import { OptionText } from "../../kit/OptionText";
import { useAnswerDraft, type Reply } from "./useAnswerDraft";

const NO_REPLY: Reply = { picked: [], typed: "" };

export function Questions({
  id,
  questions,
  onAnswer,
}: {
  id: RequestId;
  questions: Question[];
  onAnswer(answer: Answer): void;
}) {
  const [{ replies: drafts = questions.map(() => NO_REPLY) }, type] = useAnswerDraft(id);
  const replies = drafts.map(({ picked, typed }) => (typed.trim() ? [...picked, typed.trim()] : picked));
  return (
    <Form className="questions" onSubmit={() => onAnswer({ type: "replies", replies })}>
      {questions.map((question, index) => (
        <OneQuestion
          key={index}
          question={question}
          reply={drafts[index] ?? NO_REPLY}
          onChange={(reply) => type({ replies: drafts.with(index, reply) })}
        />
      ))}
      <div className="decision">
        <button className="button primary" disabled={replies.some((reply) => reply.length === 0)}>
          Answer
        </button>
        <button type="button" className="button" onClick={() => onAnswer({ type: "deny", note: null })}>
          Skip
        </button>
      </div>
    </Form>
  );
}

function OneQuestion({
  question,
  reply,
  onChange,
}: {
  question: Question;
  reply: Reply;
  onChange(reply: Reply): void;
}) {
  const name = useId();
  const { multiple } = question;
  function toggle(label: string) {
    if (!multiple) onChange({ picked: [label], typed: "" });
    else
      onChange({
        ...reply,
        picked: reply.picked.includes(label)
          ? reply.picked.filter((other) => other !== label)
          : [...reply.picked, label],
      });
  }
  return (
    <fieldset className="question">
      <legend>
        {question.header && <span className="tag">{question.header}</span>} {question.text}
      </legend>
      {question.options.map(({ label, description }) => (
        <label key={label}>
          <input
            type={multiple ? "checkbox" : "radio"}
            name={name}
            checked={reply.picked.includes(label)}
            onChange={() => toggle(label)}
          />
          <OptionText label={label} description={description} />
        </label>
      ))}
      <input
        className="input"
        aria-label="Your own answer"
        placeholder="Your own answer"
        value={reply.typed}
        onChange={(event) => onChange({ picked: multiple ? reply.picked : [], typed: event.target.value })}
      />
    </fieldset>
  );
}
