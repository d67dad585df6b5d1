import { isSuggested } from "../agents/Detection";
import { useApp } from "../app/context";
import type { SavedAction, SettingsChange } from "../generated/host";
import { Form } from "../kit/Form";
import { Picker } from "../kit/Menu";
import { useChange, useSettings } from "./context";
import { LaunchPreview } from "./launch/LaunchPreview";
import { LaunchText } from "./launch/LaunchText";
import { problemIn, usePreview } from "./launch/usePreview";
import { Labelled } from "./Setting";

export type NamedAction = SavedAction & { name: string };

interface Props {
  saved?: NamedAction;
  typed?: NamedAction;
  onChange(typed: NamedAction): void;
  onClose(): void;
}

export function ActionForm({ saved, typed, onChange: setForm, onClose }: Props) {
  const settings = useSettings();
  const change = useChange();
  const agents = useApp((state) => state.agents).filter(
    (agent) => agent.presence.type !== "missing" || isSuggested(agent) || agent.info.id === saved?.agent,
  );
  const form = typed ?? saved ?? { name: "", agent: agents[0]?.info.id ?? "", prompt: "", args: null };
  const { agent, prompt } = form;
  const name = form.name.trim();
  const args = form.args?.trim() ? form.args : null;
  const preview = usePreview(settings, { agent, prompt: prompt || null, own_args: args });
  const taken = name !== saved?.name && Object.hasOwn(settings.actions, name);

  async function save() {
    const renamed: SettingsChange[] =
      saved && saved.name !== name ? [{ type: "action", name: saved.name, action: null }] : [];
    if (await change(...renamed, { type: "action", name, action: { agent, prompt, args } })) onClose();
  }

  return (
    <Form className="settings-form" aria-label="Action" onSubmit={save}>
      <Labelled name="Name">
        <input
          className="input"
          aria-label="Name"
          aria-invalid={taken}
          autoFocus
          value={form.name}
          onChange={({ target }) => setForm({ ...form, name: target.value })}
        />
        {taken && <p className="field-error">Another action has this name.</p>}
      </Labelled>
      <Labelled name="Agent">
        <Picker
          label="Agent"
          className="outlined"
          value={agent}
          options={agents.map(({ info }) => ({ value: info.id, label: info.name }))}
          onPick={(agent) => setForm({ ...form, agent })}
        />
      </Labelled>
      <Labelled name="Prompt">
        <textarea
          className="input"
          aria-label="Prompt"
          rows={3}
          value={prompt}
          onChange={({ target }) => setForm({ ...form, prompt: target.value })}
        />
      </Labelled>
      <Labelled name="Arguments">
        <LaunchText
          label="Arguments"
          placeholder="Optional: used in place of the agent's Arguments"
          value={form.args ?? ""}
          problem={problemIn(preview, "own_args")}
          onChange={(args) => setForm({ ...form, args })}
        />
      </Labelled>
      <LaunchPreview preview={preview} shownAt={["own_args"]} />
      <footer>
        <button type="button" className="button" onClick={onClose}>
          Cancel
        </button>
        <button
          className="button primary"
          disabled={!name || taken || !prompt.trim() || !!problemIn(preview, "own_args")}
        >
          Save
        </button>
      </footer>
    </Form>
  );
}
