/** Where the person writes. Only it follows the draft, so that typing redraws nothing else. */

import "./composer.css";
import { ArrowUp, ImagePlus, Square, X } from "lucide-react";
import { useEffect, useRef, useState, useSyncExternalStore, type KeyboardEvent } from "react";
import { flushSync } from "react-dom";
import { useAgentName } from "../../agents/useAgent";
import { useReins } from "../../app/context";
import type { Session } from "../../generated/host";
import { IconButton } from "../../kit/IconButton";
import { isSendKey, useAutoHeight } from "../../kit/textarea";
import { useJobs } from "../../pending/hooks";
import { Waiting } from "../../pending/Waiting";
import { titleOf } from "../../session/describe";
import { offerFocus } from "../../session/focus";
import { Thumbnail } from "../items/UserMessage";
import { useChat, useChatView } from "../store";
import { Choices } from "./Choices";
import { useAttachments } from "./useAttachments";
import { useCompletion } from "./useCompletion";

export const messageField = (session: string) => `message-${session}`;

export function Composer({ session }: { session: Session }) {
  const { run, host, drafts } = useReins();
  const { store } = useChat();
  const messages = useJobs(`messages ${session.id}`, titleOf(session));
  const agent = useAgentName(session.agent);
  const area = useRef<HTMLTextAreaElement>(null);
  const filePicker = useRef<HTMLInputElement>(null);
  const draft = useSyncExternalStore(drafts.subscribe, () => drafts.text(session.id));
  const noImages = useChatView(({ transcript }) => transcript.state?.no_images);
  const { images, setImages, add, uploading } = useAttachments(session.id);
  const [caret, setCaret] = useState(0);
  const completion = useCompletion(draft, caret, ({ text, caret }) => {
    flushSync(() => drafts.change(session.id, text));
    area.current?.setSelectionRange(caret, caret);
    setCaret(caret);
  });

  useAutoHeight(area, draft);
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
  // A subagent can outlive the turn that started it.
  const delegating = useChatView(({ transcript: { items } }) =>
    items.some(
      ({ body }) => body.type === "tool" && body.action.type === "subagent" && body.status === "running",
    ),
  );
  const sendable = !uploading && (images.length > 0 || /\S/.test(draft));
  const stop = () => run("interrupt_chat", { session: session.id });

  function send() {
    if (!sendable) return;
    void messages.send({
      type: "message",
      params: { session: session.id, text: draft, images, unattended: false },
    });
    setImages(() => []);
    drafts.change(session.id, "");
    store.setState({ following: true });
  }

  function onKeyDown(event: KeyboardEvent) {
    if (completion.handleKey(event)) event.preventDefault();
    else if (event.key === "Escape" && inTurn && !event.nativeEvent.isComposing) void stop();
    else if (isSendKey(event)) {
      event.preventDefault();
      send();
    }
  }

  return (
    <div
      className="prompt-box composer"
      onDrop={(event) => noImages || void add([...event.dataTransfer.files])}
    >
      {completion.list}
      <div className="unsent">
        <Waiting work={messages} />
      </div>
      {images.length > 0 && (
        <div className="thumbnails">
          {images.map((image) => (
            <span key={image} className="attachment">
              <Thumbnail image={image} />
              <IconButton
                icon={X}
                label="Remove image"
                onClick={() => setImages((all) => all.filter((other) => other !== image))}
              />
            </span>
          ))}
        </div>
      )}
      <textarea
        ref={area}
        id={messageField(session.id)}
        aria-label="Message"
        aria-autocomplete="list"
        {...completion.aria}
        placeholder={inTurn ? "Queue a follow-up" : `Message ${agent}`}
        rows={1}
        value={draft}
        onChange={({ target }) => {
          drafts.change(session.id, target.value);
          setCaret(target.selectionStart);
          wake();
        }}
        onSelect={({ currentTarget }) => setCaret(currentTarget.selectionStart)}
        onBlur={() => drafts.save(session.id)}
        onKeyDown={onKeyDown}
        onPaste={(event) => {
          const { files, types } = event.clipboardData;
          // Office programs add a picture of the text that was copied.
          if (noImages || files.length === 0 || (types.includes("text/plain") && types.includes("text/html")))
            return;
          event.preventDefault();
          void add([...files]);
        }}
      />
      <div className="prompt-tools">
        {!noImages && (
          <IconButton icon={ImagePlus} label="Attach images" onClick={() => filePicker.current?.click()} />
        )}
        <input
          ref={filePicker}
          type="file"
          accept="image/png,image/jpeg,image/gif,image/webp"
          multiple
          hidden
          onChange={({ target }) => {
            void add([...(target.files ?? [])]);
            target.value = "";
          }}
        />
        <Choices session={session} />
        {(inTurn || delegating) && (
          <IconButton className="send stop" icon={Square} label="Stop" onClick={stop} />
        )}
        {(sendable || !inTurn) && (
          <IconButton
            className="send"
            icon={ArrowUp}
            label={inTurn ? "Queue" : "Send"}
            disabled={!sendable}
            onClick={send}
          />
        )}
      </div>
    </div>
  );
}
