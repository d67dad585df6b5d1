/** A chat's box. Only it follows the draft, so that typing redraws nothing else. */

import { ArrowUp, ListEnd, Square } from "lucide-react";
import { useEffect, useRef, useSyncExternalStore, type KeyboardEvent } from "react";
import { useAgentName } from "../../agents/useAgent";
import { useReins } from "../../app/context";
import type { Session } from "../../generated/host";
import { IconButton } from "../../kit/IconButton";
import { isSendKey } from "../../kit/textarea";
import { useJobs } from "../../pending/hooks";
import { Waiting } from "../../pending/Waiting";
import { titleOf } from "../../session/describe";
import { offerFocus } from "../../session/focus";
import { useChat, useChatView } from "../store";
import { Choices } from "./Choices";
import { PromptBox } from "./PromptBox";
import { useAttachments } from "./useAttachments";

export const messageField = (session: string) => `message-${session}`;

export function Composer({ session }: { session: Session }) {
  const { run, host, drafts } = useReins();
  const { store } = useChat();
  const messages = useJobs(`messages ${session.id}`, titleOf(session));
  const agent = useAgentName(session.agent);
  const area = useRef<HTMLTextAreaElement>(null);
  const draft = useSyncExternalStore(drafts.subscribe, () => drafts.text(session.id));
  const attachments = useAttachments(session.id);
  const noImages = useChatView(({ transcript }) => transcript.state?.no_images);
  const commands = useChatView((view) => view.transcript.state?.commands);

  useEffect(() => {
    const field = area.current;
    field?.setSelectionRange(field.value.length, field.value.length);
    offerFocus(field);
  }, []);

  // An agent that fails to start is tried once, not on every key.
  const woken = useRef(false);
  useEffect(() => {
    if (session.running && session.status !== "starting") woken.current = false;
  }, [session.running, session.status]);
  function wake() {
    if (session.running || woken.current) return;
    woken.current = true;
    // The session itself shows why it could not start.
    host.call("start_session", { session: session.id }).catch(() => undefined);
  }

  const inTurn = session.status === "working" || session.status === "needs_you";
  const steers = useChatView((view) => view.transcript.state?.steers === true) && inTurn;
  // A subagent can outlive the turn that started it.
  const delegating = useChatView(({ transcript: { items } }) =>
    items.some(
      ({ body }) => body.type === "tool" && body.action.type === "subagent" && body.status === "running",
    ),
  );
  const { images } = attachments;
  const sendable = !attachments.uploading && (images.length > 0 || /\S/.test(draft));
  const stop = () => run("interrupt_chat", { session: session.id });

  function send(when: "now" | "after the turn") {
    if (!sendable) return;
    const now = steers && when === "now";
    void messages.send({
      type: "message",
      params: { session: session.id, text: draft, images, unattended: false, now },
    });
    attachments.setImages(() => []);
    drafts.change(session.id, "");
    store.setState({ following: true });
  }

  function onKeyDown(event: KeyboardEvent) {
    if (event.key === "Escape" && inTurn && !event.nativeEvent.isComposing) void stop();
    else if (isSendKey(event)) {
      event.preventDefault();
      send(event.altKey ? "after the turn" : "now");
    }
  }

  const earlier = () =>
    store
      .getState()
      .transcript.items.flatMap(({ body }) => (body.type === "user" ? [body.message.text] : []));

  return (
    <PromptBox
      className="composer"
      area={area}
      field={{
        id: messageField(session.id),
        "aria-label": "Message",
        placeholder: steers ? `Steer ${agent}` : inTurn ? "Queue a follow-up" : `Message ${agent}`,
        rows: 1,
        onBlur: () => drafts.save(session.id),
        onKeyDown,
      }}
      text={draft}
      onText={(text) => {
        drafts.change(session.id, text);
        wake();
      }}
      attachments={noImages ? undefined : attachments}
      upload={attachments.upload}
      dropZone=".pane"
      folder={session.folder}
      commands={commands}
      earlier={earlier}
      above={
        <div className="unsent">
          <Waiting work={messages} />
        </div>
      }
    >
      <Choices session={session} />
      {steers && sendable && (
        <IconButton icon={ListEnd} label="Queue for after the turn" onClick={() => send("after the turn")} />
      )}
      {(inTurn || delegating) && (
        <IconButton className="send stop" icon={Square} label="Stop" onClick={stop} />
      )}
      {(sendable || !inTurn) && (
        <IconButton
          className="send"
          icon={ArrowUp}
          label={inTurn && !steers ? "Queue" : "Send"}
          disabled={!sendable}
          onClick={() => send("now")}
        />
      )}
    </PromptBox>
  );
}
