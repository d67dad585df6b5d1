/** A project's `.reins/project.toml`, in Settings. */

import "./tasks.css";
import { useState } from "react";
import { useReins } from "../app/context";
import type { ProjectFile } from "../generated/host";
import { useCall } from "../host/useCall";
import { Form, Refusal, useAttempt } from "../kit/Form";
import { Modal } from "../kit/Modal";
import { useKept } from "../pending/hooks";

export function ProjectSetup({ project, name }: { project: string; name: string }) {
  // Each opening makes a new object, which makes `useCall` read the file again.
  const [open, setOpen] = useState<object>();
  const { value, error, fresh } = useCall("get_project_file", open ? { project } : null, open);
  const close = () => setOpen(undefined);
  return (
    <>
      <button
        type="button"
        className="button quiet"
        aria-label={`Task set-up for ${name}`}
        onClick={() => setOpen({})}
      >
        Task set-up…
      </button>
      {open && fresh && (
        <Modal title={`New tasks in ${name}`} onClose={close}>
          {value ? <Fields project={project} file={value} onSaved={close} /> : <Refusal error={error} />}
        </Modal>
      )}
    </>
  );
}

function Fields({ project, file, onSaved }: { project: string; file: ProjectFile; onSaved(): void }) {
  const { host } = useReins();
  // Unsaved edits are dropped if the file has changed since they were typed.
  const over = JSON.stringify(file);
  const [typed, setTyped] = useKept<{ over?: string; setup?: string; copy?: string }>(`setup ${project}`, {});
  const { setup = file.setup ?? "", copy = file.copy.join("\n") } = typed.over === over ? typed : {};
  const { error, attempt } = useAttempt();
  const save = () =>
    host.call("set_project_file", { project, file: { setup, copy: copy.split("\n") } }).then(() => {
      onSaved();
      setTyped({});
    });
  return (
    <Form className="project-setup" onSubmit={() => attempt(save)}>
      <label>
        Ignored files to copy, one a line
        <textarea
          className="input mono"
          rows={3}
          placeholder={".env\nconfig/*.local.json"}
          spellCheck={false}
          data-autofocus
          value={copy}
          onChange={(event) => setTyped({ over, setup, copy: event.target.value })}
        />
      </label>
      <label>
        Set-up command
        <textarea
          className="input mono"
          rows={3}
          placeholder="npm install"
          spellCheck={false}
          value={setup}
          onChange={(event) => setTyped({ over, copy, setup: event.target.value })}
        />
      </label>
      <p className="muted">
        The command runs in each new task before its agent starts, once the project is trusted. Both are saved
        in <code>.reins/project.toml</code>.
      </p>
      <Refusal error={error} />
      <footer>
        <button className="button primary">Save</button>
      </footer>
    </Form>
  );
}
