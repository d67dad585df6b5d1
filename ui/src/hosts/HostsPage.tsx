/** Settings → Hosts: the machines that this desktop reaches over SSH. */

import { Server } from "lucide-react";
import { useEffect, useId, useState } from "react";
import { useLink, useReins } from "../app/context";
import { Empty } from "../kit/Empty";
import { Form, Refusal, useAttempt } from "../kit/Form";
import { useKept } from "../pending/hooks";
import type { KnownHosts } from "../platform/types";
import { Labelled, Setting } from "../settings/Setting";
import { EachHost, useHosts } from "./context";
import { Retry, useHostState } from "./HostState";

export function HostsPage() {
  const known = useReins().platform.hosts;
  const count = useHosts(({ all }) => all.length);
  if (!known) return null;
  return (
    <>
      <p className="muted">
        Run agents on another machine, through your own <code>ssh</code> with its configuration and keys. Each
        host has its own settings, rules and decision log.
      </p>
      <div className="card rows">
        <EachHost>
          <Row known={known} />
        </EachHost>
        {count === 1 && (
          <Empty icon={Server} title="No other hosts yet" text="Install Reins on one, and add it below." />
        )}
      </div>
      <div className="settings-heading">
        <h3>Add a host</h3>
      </div>
      <NewHost known={known} />
    </>
  );
}

function Row({ known }: { known: KnownHosts }) {
  const { platform, report } = useReins();
  const { label, why } = useHostState();
  const version = useLink(({ status, info }) => status === "online" && info?.version);
  const { remote } = platform;
  if (!remote) return null;
  const facts = [label, version && `Reins ${version}`, remote.command].filter(Boolean).join(" · ");
  return (
    <Setting
      name={remote.name}
      text={
        <>
          {facts}
          {why && <span className="host-why">{why}</span>}
        </>
      }
    >
      <span className="setting-tools">
        {why && <Retry remote={remote} />}
        <button
          className="button small"
          aria-label={`Remove ${remote.name}`}
          title="Its agents keep running, and its projects stay there"
          onClick={() => known.remove(remote.name).catch(report)}
        >
          Remove
        </button>
      </span>
    </Setting>
  );
}

const NO_HOST = { name: "", command: "" };

function NewHost({ known }: { known: KnownHosts }) {
  const [form, setForm] = useKept("host.form", NO_HOST);
  const { error, attempt, reset } = useAttempt();
  const [suggested, setSuggested] = useState<string[]>([]);
  const list = useId();
  useEffect(() => void known.suggest().then(setSuggested, console.warn), [known]);

  return (
    <Form
      className="card settings-form"
      aria-label="Add a host"
      onSubmit={() => attempt(() => known.add(form.name, form.command).then(() => setForm(NO_HOST)))}
    >
      <Labelled name="Name">
        <input
          className="input"
          aria-label="Name"
          aria-invalid={error !== undefined}
          placeholder="What you type after ssh, such as build or me@example.com"
          spellCheck={false}
          list={list}
          value={form.name}
          onChange={({ target }) => {
            setForm({ ...form, name: target.value });
            reset();
          }}
        />
        <datalist id={list}>
          {suggested.map((name) => (
            <option key={name} value={name} />
          ))}
        </datalist>
        <Refusal error={error} />
      </Labelled>
      <Labelled name="Command">
        <input
          className="input"
          aria-label="Command"
          placeholder="Optional: how to run reins there, if it is not in a usual place"
          spellCheck={false}
          value={form.command}
          onChange={({ target }) => setForm({ ...form, command: target.value })}
        />
      </Labelled>
      <footer>
        <button className="button primary" disabled={!form.name.trim()}>
          Add host
        </button>
      </footer>
    </Form>
  );
}
