/** One file, as it is on disk now: its text, its picture or its rendered Markdown, or an edit of it. */

import { Code, ExternalLink, FileQuestion, BookOpen, Pencil } from "lucide-react";
import { useEffect, useMemo, useState, type ReactNode } from "react";
import { useReins } from "../app/context";
import type { FilePlace } from "../app/layout";
import { Picture } from "../diff/Picture";
import type { FileEvent } from "../generated/host";
import { CopyButton } from "../kit/Copy";
import { Empty } from "../kit/Empty";
import { IconButton } from "../kit/IconButton";
import { lazyView } from "../kit/lazy";
import { splitPath } from "../kit/paths";
import { Visible } from "../kit/Visible";
import { OutcomeNote } from "../review/Outcome";
import { useEditor } from "./editors";
import { EditButtons, EditNotice, FileEditor } from "./FileEditor";
import { FileLines } from "./FileLines";
import { PathBaseContext } from "./links";
import { useEdit } from "./useEdit";

const Markdown = lazyView(async () => (await import("../markdown/Markdown")).Markdown);

const LONGEST_RENDERED = 1 << 20;

const TITLES: Record<string, string | undefined> = {
  too_large: "Too large to show",
  not_found: "No such file",
};

interface Props {
  space: string;
  folder: string;
  /** Its path must not change. Give the view another `key`. */
  file: FilePlace;
  /** Goes first in the bar. */
  children: ReactNode;
}

export function FileViewer({ space, folder, file, children }: Props) {
  const { host, platform, report } = useReins();
  const { path } = file;
  const [content, setContent] = useState<FileEvent>();
  useEffect(
    () =>
      host.watch<FileEvent>({
        open: (stream) => host.call("watch_file", { stream, folder, path }),
        event: setContent,
        failed: (error) => setContent({ type: "failed", error }),
      }),
    [host, folder, path],
  );
  const text = content?.type === "text" ? content : undefined;
  const error = content?.type === "failed" ? content.error : undefined;
  const edit = useEdit(folder, path, text);

  // What the person has chosen since the file was last asked for.
  const [own, setOwn] = useState<{ file: FilePlace; line?: number; source?: boolean }>();
  const { line = file.line, source = file.line !== undefined } = own?.file === file ? own : {};
  const isMarkdown = /\.(md|markdown)$/i.test(path) && (text?.text.length ?? 0) <= LONGEST_RENDERED;
  const [above, name] = splitPath(path);
  const base = useMemo(() => ({ space, folder, within: above }), [space, folder, above]);

  const { editor, label } = useEditor();
  const openInEditor = () =>
    host
      .call("get_editor_link", { folder, path, line: line ?? 1, editor, ssh: platform.remote?.name })
      .then(platform.openEditor)
      .catch(report);

  function body() {
    if (edit.active) return <FileEditor path={path} edit={edit} line={line} />;
    if (!content) return <p className="loading">Opening the file…</p>;
    if (content.type === "image") return <Picture image={content.image} name={name} />;
    if (content.type === "failed")
      return (
        <Empty
          icon={FileQuestion}
          title={TITLES[content.error.code] ?? "Cannot show this file"}
          text={content.error.message}
        />
      );
    if (!isMarkdown || source)
      return (
        <FileLines
          file={file}
          text={content.text}
          marked={line}
          onMark={(line) => setOwn({ file, line, source })}
        />
      );
    return (
      <div className="file-markdown" role="group" aria-label={`Text of ${path}`} tabIndex={0}>
        <PathBaseContext value={base}>
          <Markdown text={content.text} />
        </PathBaseContext>
      </div>
    );
  }

  return (
    <>
      <header className="tool-bar">
        {children}
        <h2 className="file-name mono" title={path}>
          <span className="muted truncate">
            <Visible text={above} />
          </span>
          <span className="truncate">
            <Visible text={name} />
          </span>
        </h2>
        {edit.active ? (
          <EditButtons edit={edit} />
        ) : (
          <>
            {text && isMarkdown && (
              <IconButton
                icon={source ? BookOpen : Code}
                label={source ? "Show rendered" : "Show the source"}
                onClick={() => setOwn({ file, line, source: !source })}
              />
            )}
            {text && <CopyButton text={text.text} label="Copy the text" />}
            {text && (
              <IconButton
                icon={Pencil}
                label="Edit"
                onClick={() => (text.read_only ? report(text.read_only) : edit.begin())}
              />
            )}
            {platform.openEditor && (
              <IconButton icon={ExternalLink} label={`Open in ${label}`} onClick={openInEditor} />
            )}
          </>
        )}
      </header>
      <div className="tool-notes">
        {edit.active && <EditNotice edit={edit} problem={error?.message} />}
        {!edit.work.doing && !edit.overtaken && <OutcomeNote work={edit.work} />}
      </div>
      {body()}
    </>
  );
}
