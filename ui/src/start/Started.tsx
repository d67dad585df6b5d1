import { CircleCheck } from "lucide-react";
import type { Work } from "../pending/hooks";
import { Waiting } from "../pending/Waiting";

/** For someone who has come back to the form: a session that still waits for the link, or has started meanwhile. */
export function Started({ work }: { work: Work }) {
  const { text, next } = work.outcome ?? {};
  return (
    <>
      <Waiting work={work} />
      {next && (
        <p className="callout" role="status">
          <CircleCheck />
          {text}
          <button type="button" className="button small push-right" onClick={next.run}>
            {next.label}
          </button>
        </p>
      )}
    </>
  );
}
