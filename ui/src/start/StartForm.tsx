/** Starts a session. It says which mode the session will get, and why, and starts nothing until it knows. */

import "./start.css";
import { Bot, History, MessageSquare, SquareTerminal, Terminal } from "lucide-react";
import { useEffect, useRef } from "react";
import { AccountPicker } from "../agents/AccountPicker";
import { DetectAgain, DetectedAgents, isSuggested } from "../agents/Detection";
import { useApp, useReins } from "../app/context";
import type { SessionKind } from "../app/view";
import { ModelPickers } from "../chat/composer/ModelPickers";
import { PromptBox } from "../chat/composer/PromptBox";
import { SHELL } from "../generated/host";
import { useCall } from "../host/useCall";
import { Form, Refusal } from "../kit/Form";
import { Picker, type Option } from "../kit/Menu";
import { Segmented } from "../kit/Segmented";
import { hasKeyboard, isSendKey } from "../kit/textarea";
import { LaunchReason, ModeName } from "../modes/ModeName";
import { ModePicker } from "../modes/ModePicker";
import { WithoutGate } from "../modes/WithoutGate";
import { LinkPreview, useLeadingLink } from "../pulls/LinkPreview";
import { TaskNotice } from "../tasks/TaskNotice";
import { describeAllowed } from "../trust/allowed";
import { TrustNotice } from "../trust/TrustNotice";
import { FolderPicker } from "./FolderPicker";
import { NewTask, PlacePicker } from "./PlacePicker";
import { SavedActions } from "./SavedActions";
import { Started } from "./Started";
import { useOffer } from "./useOffer";
import { usePlace } from "./usePlace";
import { useStart } from "./useStart";

const KINDS: Option<SessionKind>[] = [
  { value: "chat", label: "Chat", icon: MessageSquare },
  { value: "terminal", label: "Terminal", icon: SquareTerminal },
  { value: "shell", label: "Shell", icon: Terminal },
];

const NO_MODEL = { model: null, effort: null };

interface Props {
  kind: SessionKind;
  folder?: string;
  onChange(choice: { kind: SessionKind; folder?: string }): void;
  onStarted?(): void;
  /** Absent where past sessions are not offered. */
  onPast?(folder: string): void;
}

export function StartForm({ kind, folder: wanted, onChange, onStarted, onPast }: Props) {
  const { platform } = useReins();
  const agents = useApp((state) => state.agents);
  const settings = useApp((state) => state.settings.settings);
  const shell = kind === "shell";
  const {
    work,
    busy,
    prompt,
    setPrompt,
    attachments,
    earlier,
    choices: picked,
    choose,
    send,
  } = useStart(onStarted);
  const { agent: agentId = platform.preferences.get("agent"), mode = null, action: actionName } = picked;
  const place = usePlace(wanted, kind, picked.where, (where) => choose({ where }));
  const folder = place.task?.folder ?? place.project;
  const failed = work.outcome?.tone ? work.outcome : undefined;
  const area = useRef<HTMLTextAreaElement>(null);
  const button = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    // Arrow keys walk through the kinds, and must be able to go on.
    if (hasKeyboard() && !document.activeElement?.matches(":focus-visible[type=radio]"))
      (area.current ?? button.current)?.focus();
  }, [kind, folder]);

  const surface = kind === "chat" ? "chat" : "terminal";
  const usable = agents.filter(
    ({ info, presence }) => presence.type !== "missing" && (info.chat || surface === "terminal"),
  );
  const agent = shell ? undefined : (usable.find(({ info }) => info.id === agentId) ?? usable[0])?.info;
  const action = actionName === undefined ? undefined : settings.actions[actionName];
  const chosenAction = action?.agent === agent?.id ? action : undefined;
  const choices = { surface, mode: shell ? null : mode, own_args: chosenAction?.args ?? null } as const;
  const isOwnPick = picked.account?.agent === agent?.id && picked.account?.project === place.project;
  const account = isOwnPick ? picked.account?.name : undefined;
  const request = agent && {
    ...choices,
    account,
    agent: agent.id,
    folder: folder ?? null,
    args: null,
    shell: null,
    prompt: null,
    conversation: null,
  };
  const launch = useCall("explain_launch", request ? { request } : null, settings);
  const { offer, ...offered } = useOffer(
    kind === "chat" && agent && folder
      ? { agent: agent.id, account: launch.value?.account, folder }
      : undefined,
    prompt,
  );
  // A model that was picked for another agent is dropped.
  const choice = offer?.models.some(({ id }) => id === picked.model?.model) ? picked.model : undefined;
  const images = kind === "chat" ? attachments.images : [];
  const settled = !attachments.uploading && (kind !== "chat" || !picked.model || offered.fresh);
  const link = useLeadingLink(shell ? "" : prompt);
  const ready =
    !busy && settled && !link.waits && place.known && (shell || (launch.fresh && launch.value !== undefined));

  async function start({ without_gate = false } = {}) {
    if (!ready || folder === undefined) return;
    const first = shell || !prompt.trim() ? null : prompt;
    if (agent) platform.preferences.set("agent", agent.id);
    await send({
      task: place.newTask(first, choices.mode),
      session: {
        ...choices,
        folder,
        task: place.task?.id,
        // A new task takes the pick as its own mode. Only a session's own pick overrules an action's options.
        mode: place.isNew && !choices.own_args ? null : choices.mode,
        agent: agent?.id ?? SHELL,
        account,
        prompt: first,
        without_gate,
      },
      chat: choice || images.length > 0 ? { choice, images } : undefined,
      link: link.linked && { source: link.linked.source, message: link.message },
      choices: { ...picked, where: place.choice },
    });
  }

  return (
    <Form className="start-form" onSubmit={() => start()}>
      <div className="start-where">
        <div>
          <FolderPicker folder={place.project} onPick={(folder) => onChange({ kind, folder })} />
          {folder !== undefined && <PlacePicker place={place} />}
        </div>
        <Segmented
          label="Kind of session"
          value={kind}
          options={KINDS}
          onPick={(kind) => onChange({ kind, folder: wanted ?? place.project })}
        />
      </div>

      <PromptBox
        area={area}
        field={
          shell
            ? undefined
            : {
                "aria-label": "First prompt",
                placeholder: "Describe a task, or start without one",
                rows: 3,
                readOnly: busy,
                onKeyDown(event) {
                  if (!isSendKey(event)) return;
                  event.preventDefault();
                  void start();
                },
              }
        }
        text={prompt}
        onText={setPrompt}
        attachments={kind === "chat" ? attachments : undefined}
        upload={shell ? undefined : attachments.upload}
        dropZone=".start-screen, dialog"
        folder={folder}
        commands={offer?.commands}
        earlier={() => earlier}
        above={
          <>
            {place.isNew && folder !== undefined && <NewTask place={place} />}
            {shell && (
              <p className="start-shell">
                Your own shell in this folder. It keeps running when you close the window.
              </p>
            )}
          </>
        }
      >
        {agent && (
          <>
            <Picker
              label="Agent"
              value={agent.id}
              options={usable.map(({ info }) => ({ value: info.id, label: info.name, icon: Bot }))}
              onPick={(agent) => choose({ agent, mode: undefined, model: undefined })}
            />
            <ModePicker
              label="Permissions"
              value={mode}
              modes={surface === "chat" ? agent.chat_modes : agent.modes}
              asks={surface === "chat" ? launch.value?.enforced : agent.asks}
              onPick={(mode) => choose({ mode })}
              inherit={{
                label: "Default",
                description: "Whatever Settings give this session.",
                onPick: () => choose({ mode: undefined }),
              }}
              note={`A pick here is for this ${place.isNew ? "task" : "session"} only.${describeAllowed(launch.value?.allowed)}`}
            >
              {launch.value && <ModeName mode={launch.value.mode} enforced={launch.value.enforced} />}
            </ModePicker>
            <AccountPicker
              agent={agent.id}
              // An account that has been removed can still be replaced.
              account={launch.value ? launch.value.account : account}
              again
              onPick={(name) => choose({ account: { agent: agent.id, project: place.project, name } })}
            />
          </>
        )}
        {offer && (
          <ModelPickers
            models={offer.models}
            choice={choice ?? NO_MODEL}
            model={null}
            asking={offered.asking}
            choose={(model) => choose({ model })}
          />
        )}
        <button ref={button} className="button primary push-right" disabled={!ready || folder === undefined}>
          Start {kind}
        </button>
      </PromptBox>

      <p className="start-reason" role="status">
        {launch.value && (
          <LaunchReason launch={place.isNew && mode ? { ...launch.value, source: "task" } : launch.value} />
        )}
        {surface === "chat" &&
          agent?.chat_unchecked &&
          " Chats with this agent are unchecked, and have no gate."}
        {folder === undefined && " Choose a folder first."}
      </p>
      <LinkPreview link={link} isNew={place.isNew} />
      {place.task && <TaskNotice task={place.task} />}
      <Started work={work} />
      <Refusal error={failed ? { message: [failed.text, failed.output].join("\n").trim() } : launch.error} />
      {failed?.code === "gate_missing" && <WithoutGate onConfirm={() => start({ without_gate: true })} />}
      {!shell && folder !== undefined && <TrustNotice key={folder} folder={folder} />}
      {!shell && !agent && (
        <div className="start-missing">
          <p>
            No agent that can run as a {kind} is installed. <DetectAgain />
          </p>
          <DetectedAgents agents={agents.filter(isSuggested)} />
        </div>
      )}
      {!shell && (
        <SavedActions
          chosen={chosenAction && actionName}
          onChoose={(name, action) => {
            choose({ action: name, mode: undefined });
            // What the person typed themselves stays, after the action's prompt.
            const typed = prompt.startsWith(chosenAction?.prompt ?? "")
              ? prompt.slice(chosenAction?.prompt.length).trim()
              : prompt;
            setPrompt([action?.prompt, typed].filter(Boolean).join("\n\n"));
            if (!action) return;
            choose({ agent: action.agent });
            if (!usable.some(({ info }) => info.id === action.agent)) onChange({ kind: "terminal", folder });
            area.current?.focus();
          }}
        />
      )}
      {onPast && kind === "chat" && folder !== undefined && (
        <button type="button" className="picker start-past" onClick={() => onPast(folder)}>
          <History />
          Past sessions…
        </button>
      )}
    </Form>
  );
}
