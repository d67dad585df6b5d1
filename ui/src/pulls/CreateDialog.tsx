/** The form for a new pull request. Where GitHub cannot be used, it says why, and offers the remote's own link. */

import { ExternalLink, Sparkles } from "lucide-react";
import { useReins } from "../app/context";
import type { Changes, HostError, Proposal, Task } from "../generated/host";
import { useCall } from "../host/useCall";
import { Form, Refusal } from "../kit/Form";
import { Modal } from "../kit/Modal";
import { useKept, useWork, type Work } from "../pending/hooks";
import { OutcomeNote, unlessWarned } from "../review/Outcome";
import { count } from "../tasks/words";

/** What the person has changed of the proposal. */
interface Edits {
  title?: string;
  template?: number;
  /** By template, so that a look at another loses nothing. */
  bodies?: Record<number, string>;
  draft?: boolean;
  leavesUncommitted?: boolean;
}

const NO_EDITS: Edits = {};

interface Props {
  task: Task;
  changes: Changes;
  work: Work;
  onClose(): void;
}

export function CreateDialog(props: Props) {
  const { value, error } = useCall("propose_pull_request", { task: props.task.id });
  return (
    <Modal title="New pull request" onClose={props.onClose}>
      {!value && !error && <p className="loading">Asking GitHub…</p>}
      {value && <Fields {...props} proposal={value} />}
      {error && <WithoutGitHub task={props.task} error={error} />}
    </Modal>
  );
}

function Fields({ task, changes, work, onClose, proposal }: Props & { proposal: Proposal }) {
  const { host } = useReins();
  const drafting = useWork(`pull ${task.id}`, task.name);
  const [edits, setEdits] = useKept(`pull ${task.id}`, NO_EDITS);
  const edit = (change: Edits) => setEdits((now) => ({ ...now, ...change }));
  const template = edits.template && edits.template < proposal.bodies.length ? edits.template : 0;
  const { title = proposal.title, draft = false } = edits;
  const body = edits.bodies?.[template] ?? proposal.bodies[template]?.text ?? "";
  const setBody = (text: string) =>
    setEdits((now) => ({ ...now, bodies: { ...now.bodies, [template]: text } }));
  const commits = changes.uncommitted > 0 && !edits.leavesUncommitted;
  const ready = title.trim() !== "" && !drafting.doing && (commits || changes.ahead > 0);

  const write = () =>
    drafting.run("The agent is writing", async () => {
      const put = async (text: { title: string; body: string }) => {
        edit({ title: text.title });
        setBody(text.body);
        return undefined;
      };
      await put(await host.call("draft_pull_request", { task: task.id, body }));
      return {
        text: "The agent wrote the pull request's text.",
        next: { label: "Undo", run: () => put({ title, body }) },
      };
    });

  function submit() {
    if (!ready) return;
    onClose();
    drafting.dismiss();
    const params = { task: task.id, title, body, draft, commit_message: commits ? title : null };
    void work.run("Opening the pull request", () =>
      unlessWarned("Go ahead", async (accepted) => {
        const { number } = await host.call("create_pull_request", { ...params, accepted });
        setEdits(NO_EDITS);
        return { text: `Pushed, and #${number} is open.` };
      }),
    );
  }

  return (
    <Form className="pull-form" onSubmit={submit}>
      <p className="muted">
        Pushes {task.branch}, to be merged into {proposal.base} of {proposal.repository}.
      </p>
      <input
        className="input"
        aria-label="Title"
        placeholder="Title"
        // The dialog has placed the focus before GitHub answered.
        autoFocus
        readOnly={!!drafting.doing}
        value={title}
        onChange={(event) => edit({ title: event.target.value })}
      />
      {proposal.bodies.length > 1 && (
        <select
          className="input"
          aria-label="Template"
          value={template}
          onChange={(event) => edit({ template: Number(event.target.value) })}
        >
          {proposal.bodies.map(({ template }, index) => (
            <option key={index} value={index}>
              {template}
            </option>
          ))}
        </select>
      )}
      <textarea
        className="input"
        aria-label="Description"
        placeholder="Description"
        rows={10}
        readOnly={!!drafting.doing}
        value={body}
        onChange={(event) => setBody(event.target.value)}
        onKeyDown={(event) => event.key === "Enter" && (event.metaKey || event.ctrlKey) && submit()}
      />
      <OutcomeNote work={drafting} />
      {changes.uncommitted > 0 && (
        <label>
          <input type="checkbox" checked={commits} onChange={() => edit({ leavesUncommitted: commits })} />
          First commit {count(changes.uncommitted, "file")}, with the title as the message
        </label>
      )}
      <label>
        <input type="checkbox" checked={draft} onChange={() => edit({ draft: !draft })} />
        Open as a draft
      </label>
      <footer>
        <button type="button" className="button" disabled={!!drafting.doing} onClick={write}>
          <Sparkles />
          Have the agent write it
        </button>
        <button className="button primary" disabled={!ready}>
          Open pull request
        </button>
      </footer>
    </Form>
  );
}

function WithoutGitHub({ task, error }: { task: Task; error: HostError }) {
  const { host, openLink } = useReins();
  const work = useWork(`pull ${task.id}`, task.name);
  const link = task.push_link;
  const push = () =>
    work.run("Pushing", () =>
      unlessWarned("Push anyway", async (accepted) => ({
        text: `Pushed to ${await host.call("push_branch", { folder: task.folder, accepted })}.`,
      })),
    );
  if (error.code === "invalid") return <Refusal error={error} />;
  return (
    <>
      <Refusal error={error} />
      <p className="muted pull-link">
        {link
          ? `You can go on at the link that the remote printed: ${link}`
          : "When a branch is pushed, most remotes print a link at which to open its pull request."}
      </p>
      <OutcomeNote work={work} />
      <footer>
        <button type="button" className="button" disabled={!!work.doing} onClick={push}>
          Push
        </button>
        <button
          type="button"
          className="button primary"
          disabled={!link}
          onClick={() => link && openLink(link)}
        >
          <ExternalLink />
          Open the link
        </button>
      </footer>
    </>
  );
}
