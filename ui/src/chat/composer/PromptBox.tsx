/** Where the person writes, in a chat and before there is one: text, images, completion, planning and recall. */

import "./composer.css";
import { ImagePlus, Map as MapIcon, X } from "lucide-react";
import {
  useEffect,
  useEffectEvent,
  useRef,
  useState,
  type ComponentProps,
  type KeyboardEvent,
  type ReactNode,
  type RefObject,
} from "react";
import { flushSync } from "react-dom";
import type { SlashCommand } from "../../generated/host";
import { IconButton } from "../../kit/IconButton";
import { useAutoHeight } from "../../kit/textarea";
import { complete } from "./mention";
import { Thumbnail } from "./Thumbnail";
import type { Attachments } from "./useAttachments";
import { useCompletion } from "./useCompletion";
import { useRecall } from "./useRecall";

const IMAGE_TYPES = ["image/png", "image/jpeg", "image/gif", "image/webp"];
const PLAN = /^\/plan(\s+|$)/;

interface Props {
  className?: string;
  area: RefObject<HTMLTextAreaElement | null>;
  /** Absent where there is nothing to write. Its `onKeyDown` gets the keys that the box has no use for. */
  field?: ComponentProps<"textarea">;
  text: string;
  onText(text: string): void;
  /** Absent where images cannot be sent. */
  attachments?: Attachments;
  /** Takes every other file, which is then named in the text. */
  upload?: Attachments["upload"];
  /** The closest element around the box that takes a dropped file. */
  dropZone: string;
  folder: string | undefined;
  commands: SlashCommand[] | undefined;
  /** What Up brings back, oldest first. */
  earlier(): string[];
  above?: ReactNode;
  /** The controls below the text. */
  children: ReactNode;
}

export function PromptBox({ className = "", area, field, text, onText, attachments, ...props }: Props) {
  const box = useRef<HTMLDivElement>(null);
  const filePicker = useRef<HTMLInputElement>(null);
  const [caret, setCaret] = useState(0);
  function replace({ text, caret }: { text: string; caret: number }) {
    flushSync(() => onText(text));
    area.current?.setSelectionRange(caret, caret);
    setCaret(caret);
  }
  const completion = useCompletion(
    { text, caret, folder: field && props.folder, commands: props.commands },
    replace,
  );
  const recall = useRecall(text, props.earlier, (text) => replace({ text, caret: 0 }));
  useAutoHeight(area, text);

  // The person goes on typing during an upload.
  const latest = useRef(text);
  useEffect(() => void (latest.current = text), [text]);
  function mention(path: string) {
    const head = latest.current.replace(/\S$/, "$& ");
    const named = complete(head, { sign: "@", query: "", start: head.length, end: head.length }, path);
    latest.current = named.text;
    replace(named);
  }
  function take(files: FileList | undefined) {
    const all = [...(files ?? [])];
    const images = all.filter(({ type }) => attachments && IMAGE_TYPES.includes(type));
    void attachments?.add(images);
    void props.upload?.(
      all.filter((file) => !images.includes(file)),
      mention,
    );
  }

  const drop = useEffectEvent((event: DragEvent) => take(event.dataTransfer?.files));
  useEffect(() => {
    const zone = box.current?.closest<HTMLElement>(props.dropZone) ?? box.current;
    const listening = new AbortController();
    zone?.addEventListener("drop", (event) => drop(event), { signal: listening.signal });
    return () => listening.abort();
  }, [props.dropZone]);

  function onKeyDown(event: KeyboardEvent<HTMLTextAreaElement>) {
    if (!field?.readOnly && (completion.handleKey(event) || recall(event))) event.preventDefault();
    else field?.onKeyDown?.(event);
  }

  const planning = PLAN.test(text);
  function togglePlan() {
    const changed = planning ? text.replace(PLAN, "") : `/plan ${text}`;
    area.current?.focus();
    replace({ text: changed, caret: changed.length });
  }

  return (
    <div ref={box} className={`prompt-box ${className}`}>
      {completion.list}
      {props.above}
      {attachments && attachments.images.length > 0 && (
        <div className="thumbnails">
          {attachments.images.map((image) => (
            <span key={image} className="attachment">
              <Thumbnail session={attachments.session} image={image} />
              <IconButton
                icon={X}
                label="Remove image"
                onClick={() => attachments.setImages((all) => all.filter((other) => other !== image))}
              />
            </span>
          ))}
        </div>
      )}
      {field && (
        <textarea
          {...field}
          ref={area}
          aria-autocomplete="list"
          {...completion.aria}
          value={text}
          onChange={({ target }) => {
            onText(target.value);
            setCaret(target.selectionStart);
          }}
          onSelect={({ currentTarget }) => setCaret(currentTarget.selectionStart)}
          onKeyDown={onKeyDown}
          onPaste={(event) => {
            const { files, types } = event.clipboardData;
            // Office programs add a picture of the text that was copied.
            const isText =
              files.length === 0 || (types.includes("text/plain") && types.includes("text/html"));
            if (isText) return;
            event.preventDefault();
            take(files);
          }}
        />
      )}
      <div className="prompt-tools">
        {attachments && (
          <>
            <IconButton icon={ImagePlus} label="Attach images" onClick={() => filePicker.current?.click()} />
            <input
              ref={filePicker}
              type="file"
              accept={IMAGE_TYPES.join()}
              multiple
              hidden
              onChange={({ target }) => {
                void attachments.add([...(target.files ?? [])]);
                target.value = "";
              }}
            />
          </>
        )}
        {props.commands?.some(({ name }) => name === "plan") && (
          <IconButton
            className="wide-only plan-toggle"
            icon={MapIcon}
            label="Plan first"
            aria-pressed={planning}
            disabled={field?.readOnly}
            onClick={togglePlan}
          />
        )}
        {props.children}
      </div>
    </div>
  );
}
