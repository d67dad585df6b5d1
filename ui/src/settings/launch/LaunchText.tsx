/** A field for words of a command line. A problem is underlined where it is, and explained below. */

import "./launch.css";
import { useId } from "react";
import type { LaunchProblem } from "../../generated/host";
import { isSendKey } from "../../kit/textarea";

interface Props {
  id?: string;
  label: string;
  placeholder?: string;
  value: string;
  autoFocus?: boolean;
  problem?: Pick<LaunchProblem, "message" | "start" | "end">;
  onChange(value: string): void;
  /** On Enter, and on leaving the field. */
  onCommit?(): void;
  onEnter?(): void;
}

export function LaunchText(props: Props) {
  const { id, label, placeholder, value, autoFocus, problem, onChange, onCommit, onEnter = onCommit } = props;
  const errorId = useId();
  const { start = 0, end = 0 } = problem ?? {};
  return (
    <>
      <div className="launch-text input" data-invalid={problem && true}>
        <div>
          {/* An unseen copy of the text gives the field its height, and carries the underline. */}
          <div aria-hidden>
            {value.slice(0, start)}
            {end > start && <mark>{value.slice(start, end)}</mark>}
            {value.slice(end)}{" "}
          </div>
          <textarea
            id={id}
            aria-label={label}
            aria-invalid={problem && true}
            aria-describedby={problem && errorId}
            placeholder={placeholder}
            autoFocus={autoFocus}
            rows={1}
            spellCheck={false}
            autoCapitalize="off"
            autoCorrect="off"
            value={value}
            onChange={({ target }) => onChange(target.value)}
            onBlur={onCommit}
            onKeyDown={(event) => {
              if (!isSendKey(event)) return;
              event.preventDefault();
              // A key that is still held from opening the field must not send it.
              if (!event.repeat) onEnter?.();
            }}
          />
        </div>
      </div>
      {problem && (
        <p id={errorId} className="field-error" role="status">
          {end > 0 && `Position ${start + 1}: `}
          {problem.message}
        </p>
      )}
    </>
  );
}
