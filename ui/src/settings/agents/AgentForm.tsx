import { Info, Trash2 } from "lucide-react";
import { useState } from "react";
import { settingsProblem, signInCommand } from "../../agents/Detection";
import {
  MODES,
  SOURCE_LABELS,
  type Agent,
  type AgentInfo,
  type AgentSettings,
  type PermissionMode,
  type Settings,
} from "../../generated/host";
import { CommandLine } from "../../kit/Copy";
import { Confirm } from "../../kit/Modal";
import { describeMode } from "../../modes/describe";
import { ModePicker } from "../../modes/ModePicker";
import { controlId, useChange, useSettings } from "../context";
import { LaunchPreview } from "../launch/LaunchPreview";
import { LaunchText } from "../launch/LaunchText";
import { problemIn, usePreview } from "../launch/usePreview";
import { Labelled } from "../Setting";
import { Accounts } from "./Accounts";
import { useEdits } from "./useEdits";
import { Variables } from "./Variables";

/** The person's own agent may have a command for chats alone. */
export const mainSurface = (info: AgentInfo, own?: AgentSettings) =>
  info.custom && own?.acp && !own.command ? "chat" : "terminal";

export function AgentForm({ agent: detected }: { agent: Agent }) {
  const { info, presence } = detected;
  const agent = info.id;
  const change = useChange();
  const { own, settings, edit, commit, left } = useEdits(agent);
  const saved = useSettings().agents[agent];
  const surface = mainSurface(info, own);
  const preview = usePreview(settings, { agent, surface });
  const chatPreview = usePreview(settings, { agent, surface: "chat" });
  const signIn = signInCommand(detected);
  const source = preview.type === "ready" ? preview.launch.source : undefined;
  const problem = settingsProblem(presence);
  const overruled = source !== undefined && source !== "agent" && source !== "shared_default";

  return (
    <div className="settings-form">
      {problem && preview.type === "ready" && <p className="field-error">{problem}</p>}
      {presence.type === "missing" && !problem && info.install && (
        <Labelled name="Install">
          <CommandLine command={info.install} />
        </Labelled>
      )}
      {signIn && (
        <Labelled name="To sign in">
          <CommandLine command={signIn} />
        </Labelled>
      )}
      <Labelled name="Permissions">
        <ModePicker
          id={controlId("mode", agent)}
          label="Permissions"
          className="outlined"
          value={own.mode}
          modes={surface === "chat" ? info.chat_modes : info.modes}
          asks={info.asks}
          onPick={(mode) => change({ type: "agent_mode", agent, mode })}
          inherit={{
            label: "Default",
            description: `Follows Agent Permissions, now ${describeMode(settings.mode).label}.`,
            onPick: () => change({ type: "agent_mode", agent, mode: null }),
          }}
        />
        {overruled && <p className="muted">Overruled by what is typed in {SOURCE_LABELS[source]}.</p>}
      </Labelled>
      <Labelled name="Arguments">
        <LaunchText
          id={controlId("args", agent)}
          label="Arguments"
          placeholder="None"
          value={own.args ?? ""}
          problem={problemIn(preview, "args")}
          onChange={(args) => edit({ type: "agent_args", agent, args: args || null })}
          onCommit={commit}
        />
      </Labelled>
      <Labelled name="Environment">
        <Variables
          agent={agent}
          env={own.env}
          problem={problemIn(preview, "env")}
          onEdit={(name, value) => edit({ type: "agent_variable", agent, name, value })}
          onCommit={commit}
        />
      </Labelled>
      {detected.accounts && (
        <Labelled name="Accounts">
          <Accounts agent={detected} />
        </Labelled>
      )}
      <Labelled name="Command">
        <LaunchText
          id={controlId("command", agent)}
          label="Command"
          placeholder={info.command}
          value={own.command ?? ""}
          problem={surface === "terminal" ? problemIn(preview, "command") : undefined}
          onChange={(command) => edit({ type: "agent_command", agent, command: command || null })}
          onCommit={commit}
        />
      </Labelled>
      {(!info.chat || info.chat_unchecked || saved?.acp) && (
        <Labelled name="For chats">
          <LaunchText
            label="For chats"
            placeholder={info.acp ?? "Its command for the Agent Client Protocol, if it has one"}
            value={own.acp ?? ""}
            problem={own.acp ? problemIn(chatPreview, "command") : undefined}
            onChange={(command) => edit({ type: "agent_acp", agent, command: command || null })}
            onCommit={commit}
          />
        </Labelled>
      )}
      {info.custom &&
        surface === "terminal" &&
        MODES.map(({ value: mode, label }) => (
          <Labelled key={mode} name={label}>
            <Flags
              settings={settings}
              agent={agent}
              mode={mode}
              onChange={(flags) => edit({ type: "agent_flags", agent, mode, flags: flags || null })}
              onCommit={commit}
            />
          </Labelled>
        ))}
      {left && (
        <p className="callout" role="status">
          <Info />
          Some of this is not saved.
          <button className="button small push-right" onClick={left.discard}>
            Discard
          </button>
          <button className="button small" onClick={left.save}>
            Save
          </button>
        </p>
      )}
      <LaunchPreview
        preview={preview}
        shownAt={["args", "env", "command", ...(info.custom ? (["flags"] as const) : [])]}
      />
      {info.custom && (
        <RemoveAgent name={info.name} onRemove={() => change({ type: "remove_agent", agent })} />
      )}
    </div>
  );
}

interface FlagsProps {
  settings: Settings;
  agent: string;
  mode: PermissionMode;
  onChange(flags: string): void;
  onCommit(): void;
}

/** A launch reports only its first problem, so each mode's flags are tried without the others. */
function Flags({ settings, agent, mode, ...events }: FlagsProps) {
  const own = settings.agents[agent];
  const flags = own?.flags[mode] ?? "";
  const alone = own && { [agent]: { ...own, args: null, flags: { [mode]: flags } } };
  const preview = usePreview({ ...settings, agents: alone ?? {} }, { agent });
  return (
    <LaunchText
      label={`Flags for ${describeMode(mode).label}`}
      placeholder="The flags for this mode, if it has one"
      value={flags}
      problem={problemIn(preview, "flags")}
      {...events}
    />
  );
}

function RemoveAgent({ name, onRemove }: { name: string; onRemove(): void }) {
  const [asking, setAsking] = useState(false);
  return (
    <footer>
      <button className="button quiet small" onClick={() => setAsking(true)}>
        <Trash2 />
        Remove this agent
      </button>
      {asking && (
        <Confirm
          title={`Remove ${name}?`}
          action="Remove"
          danger
          onConfirm={onRemove}
          onClose={() => setAsking(false)}
        >
          Its command, flags and environment are deleted from your settings. The program is not touched.
        </Confirm>
      )}
    </footer>
  );
}
