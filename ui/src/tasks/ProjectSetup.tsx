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

const FIELDS = [
  {
    key: "copy",
    label: "Ignored files to copy, one a line",
    rows: 2,
    placeholder: ".env\nconfig/*.local.json",
  },
  { key: "setup", label: "Set-up command", rows: 2, placeholder: "npm install" },
  { key: "run", label: "Run command", rows: 1, placeholder: "npm run dev -- --port $REINS_PORT" },
  { key: "teardown", label: "Teardown command", rows: 1, placeholder: "docker compose down" },
] as const;

type Texts = Record<(typeof FIELDS)[number]["key"], string>;

function Fields({ project, file, onSaved }: { project: string; file: ProjectFile; onSaved(): void }) {
  const { host } = useReins();
  // Unsaved edits are dropped if the file has changed since they were typed.
  const over = JSON.stringify(file);
  const [typed, setTyped] = useKept<{ over?: string } & Partial<Texts>>(`setup ${project}`, {});
  const { run = "", teardown = "" } = file.scripts ?? {};
  const saved = { setup: file.setup ?? "", copy: file.copy.join("\n"), run, teardown };
  const texts: Texts = { ...saved, ...(typed.over === over && typed) };
  const { error, attempt } = useAttempt();

  async function save({ setup, copy, run, teardown }: Texts) {
    await host.call("set_project_file", {
      project,
      file: { setup, copy: copy.split("\n"), scripts: { run, teardown } },
    });
    onSaved();
    setTyped({});
  }

  return (
    <Form className="project-setup" onSubmit={() => attempt(() => save(texts))}>
      {FIELDS.map(({ key, label, ...field }) => (
        <label key={key}>
          {label}
          <textarea
            {...field}
            className="input mono"
            spellCheck={false}
            data-autofocus={key === "copy" || undefined}
            value={texts[key]}
            onChange={(event) => setTyped({ ...texts, over, [key]: event.target.value })}
          />
        </label>
      ))}
      <p className="muted">
        Set-up runs in each new task before its agent starts, and teardown as the task is removed, once the
        project is trusted. All is saved in <code>.reins/project.toml</code>, which can hold more scripts.
      </p>
      <Refusal error={error} />
      <footer>
        <button className="button primary">Save</button>
      </footer>
    </Form>
  );
}
