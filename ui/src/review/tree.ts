import type { Change } from "../generated/host";
import type { TreeRow } from "../kit/Tree";

/** A folder's id is its path with a slash. */
export type ChangeRow = TreeRow & { name: string; file?: Change };

/** The rows of files that are sorted by path. A folder that holds only one other shares its row. */
export function treeOf(files: Change[], closed: ReadonlySet<string>): ChangeRow[] {
  const rows: ChangeRow[] = [];
  function add(files: Change[], prefix: string, depth: number) {
    for (let at = 0, file; (file = files[at]);) {
      const { path } = file;
      // The path of a repository inside the checkout ends in a slash.
      const below = (folder: string) => path.slice(0, path.slice(0, -1).indexOf("/", folder.length) + 1);
      let id = below(prefix);
      if (!id) {
        rows.push({ id: path, depth, name: path.slice(prefix.length), file });
        at++;
        continue;
      }
      const start = at;
      while (files[at]?.path.startsWith(id)) at++;
      while (below(id) && files[at - 1]?.path.startsWith(below(id))) id = below(id);
      rows.push({ id, depth, name: id.slice(prefix.length, -1), open: !closed.has(id) });
      if (!closed.has(id)) add(files.slice(start, at), id, depth + 1);
    }
  }
  add(files, "", 0);
  return rows;
}

/** The set with this value if it lacked it, and otherwise without. */
export function toggled<Value>(set: ReadonlySet<Value>, value: Value) {
  const changed = new Set(set);
  if (!changed.delete(value)) changed.add(value);
  return changed;
}
