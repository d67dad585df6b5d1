/** Where the person writes. Its text is its own state, so that typing redraws nothing else. */

import "./composer.css";
import { ArrowUp, ImagePlus, Square, X } from "lucide-react";
import { useEffect, useRef, useState, type KeyboardEvent } from "react";
import { flushSync } from "react-dom";
import { useAgentName } from "../../agents/useAgent";
import { useLink, useReins } from "../../app/context";
import type { Session } from "../../generated/host";
import { IconButton } from "../../kit/IconButton";
import { isSendKey, useAutoHeight } from "../../kit/textarea";
import { offerFocus } from "../../session/focus";
import { Thumbnail } from "../items/UserMessage";
import { useChat, useChatView } from "../store";
import { Choices } from "./Choices";
import { useAttachments } from "./useAttachments";
import { useCompletion } from "./useCompletion";
import { useDraft } from "./useDraft";

export const messageField = (session: string) => `message-${session}`;

export function Composer({ session, saved }: { session: Session; saved: { draft: string } }) {
  const { run, host } = useReins();
  const { store } = useChat();
  const online = useLink((link) => link.status === "online");
  const agent = useAgentName(session.agent);
  const area = useRef<HTMLTextAreaElement>(null);
  const filePicker = useRef<HTMLInputElement>(null);
  const draft = useDraft(session.id, saved);
  const { images, setImages, add, uploading } = useAttachments(session.id);
  const [caret, setCaret] = useState(0);
  const completion = useCompletion(draft.text, caret, ({ text, caret }) => {
    flushSync(() => draft.change(text));
    area.current?.setSelectionRange(caret, caret);
    setCaret(caret);
  });

  useAutoHeight(area, draft.text);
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
  const sendable = !uploading && (images.length > 0 || /\S/.test(draft.text));
  const stop = () => run("interrupt_chat", { session: session.id });

  function send() {
    if (!sendable) return;
    setImages([]);
    store.setState({ following: true });
    void draft.sendWith(async (text) => {
      const sent = await run("send_message", { session: session.id, text, images, unattended: false });
      if (!sent) setImages((added) => [...images, ...added]);
      return sent;
    });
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
    <div className="prompt-box composer" onDrop={(event) => void add([...event.dataTransfer.files])}>
      {completion.list}
      {!online && draft.sending.length > 0 && (
        <p className="unsent muted truncate" role="status">
          Waiting for the link: {draft.sending.join(" · ").slice(0, 300)}
        </p>
      )}
      {images.length > 0 && (
        <div className="thumbnails">
          {images.map((image) => (
            <span key={image} className="attachment">
              <Thumbnail image={image} />
              <IconButton
                icon={X}
                label="Remove image"
                onClick={() => setImages(images.filter((other) => other !== image))}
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
        value={draft.text}
        onChange={({ target }) => {
          draft.change(target.value);
          setCaret(target.selectionStart);
          wake();
        }}
        onSelect={({ currentTarget }) => setCaret(currentTarget.selectionStart)}
        onKeyDown={onKeyDown}
        onPaste={(event) => {
          const { files, types } = event.clipboardData;
          // Office programs add a picture of the text that was copied.
          if (files.length === 0 || (types.includes("text/plain") && types.includes("text/html"))) return;
          event.preventDefault();
          void add([...files]);
        }}
      />
      <div className="prompt-tools">
        <IconButton icon={ImagePlus} label="Attach images" onClick={() => filePicker.current?.click()} />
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
