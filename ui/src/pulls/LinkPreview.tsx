/** A first prompt that begins with the link of an issue or a pull request starts from that. */

import { CircleAlert, CircleDot, GitPullRequest, LoaderCircle } from "lucide-react";
import { useEffect, useState } from "react";
import { useCall } from "../host/useCall";
import { useCan } from "../host/useCan";
import { count } from "../tasks/words";

const LEADING_LINK = /^\s*(https?:\/\/\S+\/(?:issues|pull)\/\d\S*)/;
/** A number that is typed out passes through others on its way. */
const TYPING_MS = 250;

export function useLeadingLink(prompt: string) {
  const match = useCan("read_link") ? LEADING_LINK.exec(prompt) : null;
  const link = match?.[1];
  const [settled, settle] = useState(link);
  useEffect(() => {
    const timer = setTimeout(() => settle(link), TYPING_MS);
    return () => clearTimeout(timer);
  }, [link]);
  const answer = useCall("read_link", link && link === settled ? { link } : null);
  const { value: linked, error } = answer.fresh ? answer : { value: undefined, error: undefined };
  const rest = prompt.slice(match?.[0].length).trim();
  return {
    waits: link !== undefined && !answer.fresh,
    linked,
    error,
    /** The person's own words follow the quotation. */
    message: linked ? `${linked.prompt}\n${rest}`.trimEnd() : prompt,
  };
}

export function LinkPreview({ link, isNew }: { link: ReturnType<typeof useLeadingLink>; isNew: boolean }) {
  const { waits, linked, error } = link;
  if (!waits && !linked && !error) return null;
  const isPull = linked?.source.kind === "pull_request";
  const Icon = waits ? LoaderCircle : error ? CircleAlert : isPull ? GitPullRequest : CircleDot;
  return (
    <div className="callout" role="status" aria-label="Link">
      <Icon className={waits ? "spin" : undefined} />
      {waits && <p>Reading the link…</p>}
      {error && <p>{error.message} The agent will get only the link.</p>}
      {linked && (
        <p>
          <strong>
            #{linked.source.number} {linked.source.title}
          </strong>
          <br />
          Its text{linked.comments > 0 ? ` and ${count(linked.comments, "comment")} go` : " goes"} to the
          agent as quoted data.
          {isPull && (isNew ? " The task gets its branch." : " Only a new task gets its branch.")}
          {isNew &&
            linked.fork &&
            ` That is in ${linked.fork}'s fork, so nothing is set up until you trust it.`}
        </p>
      )}
    </div>
  );
}
