/** Opens a file by some letters of its path, at a line if one follows a colon. */

import { File } from "lucide-react";
import { useState } from "react";
import { useLink, useReins } from "../app/context";
import { DISCONNECTED } from "../host/errors";
import { useCall } from "../host/useCall";
import { splitPath } from "../kit/paths";
import { spellOut } from "../kit/Visible";
import { Finder } from "../palette/Finder";

export function GoToFile({ space, folder }: { space: string; folder: string }) {
  const { show } = useReins();
  const online = useLink((link) => link.status === "online");
  const [typed, setTyped] = useState("");
  const [, query = "", line] = /^(.*?)(?::(\d*)(?::\d*)?)?$/s.exec(typed.trim()) ?? [];
  const top = useCall("find_repository", { folder });
  const found = useCall("find_files", top.value ? { folder: top.value, query } : null);
  const paths = found.value?.filter((path) => !path.endsWith("/"));

  function note() {
    if (!online) return DISCONNECTED.message;
    if (!paths) return (top.error ?? found.error)?.message ?? "Listing the files…";
    return paths.length === 0 && query ? "No file has those letters in its path." : undefined;
  }

  return (
    <Finder
      label="Go to file"
      placeholder="Go to a file, or to file:line"
      query={typed}
      onQuery={setTyped}
      stale={!found.fresh}
      note={note()}
      choices={(paths ?? []).map((path) => {
        const [above, name] = splitPath(spellOut(path));
        return {
          run: () => show({ type: "files", space, file: { path, line: Number(line) || undefined } }),
          row: (
            <>
              <File />
              <span className="truncate">{name}</span>
              <span className="finder-context truncate">{above.slice(0, -1)}</span>
            </>
          ),
        };
      })}
    />
  );
}
