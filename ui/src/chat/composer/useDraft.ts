import { useCallback, useEffect, useRef, useState } from "react";
import { useReins } from "../../app/context";

const SAVE_AFTER_MS = 400;

/** The composer's text. It is saved after a pause in typing, on leaving, and again after each reconnection. */
export function useDraft(session: string, saved: { draft: string }) {
  const { drafts } = useReins();
  const [text, setText] = useState(() => drafts.unsaved(session) ?? saved.draft);
  const [sending, setSending] = useState<string[]>([]);
  const current = useRef(text);
  const timer = useRef<ReturnType<typeof setTimeout>>(undefined);

  const flush = useCallback(() => {
    if (timer.current === undefined) return;
    clearTimeout(timer.current);
    timer.current = undefined;
    void drafts.save(session, current.current);
  }, [drafts, session]);

  useEffect(() => {
    addEventListener("pagehide", flush);
    addEventListener("blur", flush);
    return () => {
      removeEventListener("pagehide", flush);
      removeEventListener("blur", flush);
      flush();
    };
  }, [flush]);

  useEffect(() => {
    if (drafts.unsaved(session) !== undefined) void drafts.save(session, current.current);
  }, [drafts, session, saved]);

  function change(next: string) {
    current.current = next;
    setText(next);
    clearTimeout(timer.current);
    timer.current = setTimeout(flush, SAVE_AFTER_MS);
  }

  /** Empties the box at once, so that typing can go on. If `send` fails, the text is put back. */
  async function sendWith(send: (text: string) => Promise<boolean>) {
    const message = current.current;
    clearTimeout(timer.current);
    timer.current = undefined;
    current.current = "";
    setText("");
    setSending((others) => [...others, message]);
    // The host holds the message as the draft until it takes it, and then clears that draft itself.
    await drafts.save(session, message);
    if (!(await send(message))) change([message, current.current].filter(Boolean).join("\n"));
    else if (drafts.unsaved(session) !== undefined) change(current.current);
    setSending((all) => all.toSpliced(all.indexOf(message), 1));
  }

  return { text, sending, change, sendWith };
}
