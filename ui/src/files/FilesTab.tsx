/** A workspace's files: a tree or a search of them, beside the one that is open. */

import "../diff/diff.css";
import "../tasks/tasks.css";
import "./files.css";
import { FileSearch, Files, ListTree } from "lucide-react";
import { useEffect, useState } from "react";
import { useHint } from "../app/commands";
import { useReins, useView } from "../app/context";
import type { FilePlace } from "../app/layout";
import type { Task } from "../generated/host";
import { Empty } from "../kit/Empty";
import { IconButton } from "../kit/IconButton";
import { useRoom, WithTree } from "../kit/WithTree";
import { useKeptInMemory } from "../pending/hooks";
import { useChanges } from "../review/useChanges";
import { FileViewer } from "./FileViewer";
import { FolderTree } from "./FolderTree";
import { Matches } from "./Matches";

export function FilesTab({ folder, task }: { folder: string; task?: Task }) {
  const { view, perform } = useReins();
  const space = task?.id ?? folder;
  const file = useView((view) => view.layouts[space]?.file);
  const searching = useView((view) => view.searchingFiles);
  const gone = task?.state === "missing" || task?.state === "removed";
  const { changes } = useChanges(folder, { gone });
  const [query, setQuery] = useKeptInMemory(`search ${folder}`, "");
  const [box, { compact }] = useRoom();
  /** In a narrow view, the file that the tree was opened over. */
  const [covered, cover] = useState<FilePlace>();
  const goToKey = useHint("goToFile");
  if (searching && covered !== file) cover(file);

  useEffect(() => {
    if (!searching) return;
    const field = box.current?.querySelector<HTMLInputElement>(".input");
    field?.focus();
    field?.select();
    view.setState({ searchingFiles: false });
  }, [view, box, searching]);

  const open = (file: FilePlace) => view.getState().arrange(space, (layout) => ({ ...layout, file }));
  const side = (
    <>
      <div className="tool-bar">
        <input
          className="input"
          aria-label="Search in files"
          placeholder="Search in files"
          spellCheck={false}
          autoCapitalize="off"
          value={query}
          onChange={({ target }) => setQuery(target.value)}
          onKeyDown={({ key }) => key === "Escape" && setQuery("")}
        />
        <IconButton
          icon={FileSearch}
          label="Go to file"
          title={`Go to file ${goToKey ?? ""}`}
          onClick={() => perform("goToFile")}
        />
      </div>
      {query ? (
        <Matches folder={folder} query={query} chosen={file} onOpen={open} />
      ) : (
        <FolderTree
          folder={folder}
          chosen={file?.path}
          revision={changes}
          onOpen={(path) => open({ path })}
        />
      )}
    </>
  );

  return (
    <section ref={box} className="tool files" aria-label="Files">
      <WithTree side={side} place={compact ? (!file || covered === file ? "over" : "hidden") : "beside"}>
        {file ? (
          <FileViewer key={`${gone} ${file.path}`} space={space} folder={folder} file={file}>
            {compact && <IconButton icon={ListTree} label="List the files" onClick={() => cover(file)} />}
          </FileViewer>
        ) : (
          <Empty
            icon={Files}
            title="No file is open"
            text="Choose one here, or click a path in a chat or a terminal."
          />
        )}
      </WithTree>
    </section>
  );
}
