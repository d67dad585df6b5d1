/** The workspace's folders, each listed when it is opened, and again when `revision` changes or the window is focused. */

import { File } from "lucide-react";
import { useEffect, useMemo, useState } from "react";
import { useLink, useReins } from "../app/context";
import type { FolderEntries } from "../generated/host";
import { toHostError } from "../host/errors";
import { Tree, type TreeRow } from "../kit/Tree";
import { Visible } from "../kit/Visible";
import { useKeptInMemory } from "../pending/hooks";

type Listing = FolderEntries & { problem?: string };
type Row = TreeRow & { name: string; isNote?: boolean };

interface Props {
  folder: string;
  chosen?: string;
  revision: unknown;
  onOpen(path: string): void;
}

const foldersAbove = (path: string) => [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index + 1));

export function FolderTree({ folder, chosen = "", revision, onOpen }: Props) {
  const { host } = useReins();
  const online = useLink((link) => link.status === "online");
  const [open, setOpen] = useKeptInMemory<string[]>(`folders ${folder}`, []);
  const [listings, setListings] = useState<ReadonlyMap<string, Listing>>(new Map());
  useEffect(() => setOpen((open) => [...new Set([...open, ...foldersAbove(chosen)])]), [setOpen, chosen]);

  useEffect(() => {
    if (!online) return undefined;
    let wanted = true;
    async function list(path: string) {
      const listing = await host
        .call("list_entries", { folder, path })
        .catch((thrown) => ({ names: [], unlisted: 0, problem: toHostError(thrown).message }));
      if (wanted) setListings((listings) => new Map(listings).set(path, listing));
    }
    const listAll = () => ["", ...open].forEach(list);
    listAll();
    addEventListener("focus", listAll);
    return () => {
      wanted = false;
      removeEventListener("focus", listAll);
    };
  }, [host, folder, open, online, revision]);

  const rows = useMemo(() => {
    function rowsIn(path: string, depth: number): Row[] {
      const { names = [], unlisted = 0, problem } = listings.get(path) ?? {};
      const rows = names.flatMap((name): Row[] => {
        const id = path + name;
        if (!name.endsWith("/")) return [{ id, depth, name }];
        const row = { id, depth, name: name.slice(0, -1), open: open.includes(id) };
        return row.open ? [row, ...rowsIn(id, depth + 1)] : [row];
      });
      const note = problem ?? (unlisted > 0 && `${unlisted.toLocaleString()} more are not listed`);
      return note && path ? [...rows, { id: `${path}: ${note}`, depth, name: note, isNote: true }] : rows;
    }
    return rowsIn("", 0);
  }, [listings, open]);

  function pick({ id, open: isOpen, isNote }: Row) {
    if (isOpen !== undefined) setOpen(isOpen ? open.filter((path) => !path.startsWith(id)) : [...open, id]);
    else if (!isNote) onOpen(id);
  }

  const top = listings.get("");
  return (
    <>
      <Tree label="Files" rows={rows} chosen={chosen} onPick={pick}>
        {({ name, open, isNote }) => (
          <>
            {open === undefined && !isNote && <File />}
            <span className={`truncate ${isNote ? "muted" : ""}`}>
              <Visible text={name} />
            </span>
          </>
        )}
      </Tree>
      {top?.names.length === 0 && <p>{top.problem ?? "The folder is empty."}</p>}
      {!!top?.unlisted && <p>{top.unlisted.toLocaleString()} more are not listed.</p>}
    </>
  );
}
