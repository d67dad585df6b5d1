/** An edit of a file. It is kept on this device until it is saved or given up, and knows the version that it began from. */

import { useReins } from "../app/context";
import type { FileEvent } from "../generated/host";
import { splitPath } from "../kit/paths";
import { useKept, useWork } from "../pending/hooks";
import { useWorkspaceId } from "../tasks/useWorkspaceId";
import { count } from "../tasks/words";

type OnDisk = Extract<FileEvent, { type: "text" }>;

export type Edit = ReturnType<typeof useEdit>;

export function useEdit(folder: string, path: string, file: OnDisk | undefined) {
  const { host, kept } = useReins();
  const key = `${useWorkspaceId(folder)} ${path}`;
  // Apart, so that a keystroke does not store the base again.
  const [base, setBase] = useKept<{ text: string; version: string } | undefined>(`edited ${key}`, undefined);
  const [typed, setTyped] = useKept<string | undefined>(`edit ${key}`, undefined);
  const work = useWork(`edit ${key}`, splitPath(path)[1]);
  const text = typed ?? base?.text ?? "";

  function from(file: OnDisk | undefined, typed?: string) {
    setTyped(typed);
    setBase(file && { text: file.text, version: file.version });
  }

  return {
    work,
    text,
    active: base !== undefined,
    changed: base !== undefined && text !== base.text,
    /** The file on disk is neither the one that the edit began from, nor its result. */
    overtaken: !!base && !!file && file.version !== base.version && file.text !== text,
    type: setTyped,
    begin: () => (work.dismiss(), from(file)),
    giveUp: () => (work.dismiss(), from(undefined)),
    save: () =>
      work.run("Saving", async () => {
        if (!base) return undefined;
        await host.call("save_file", { folder, path, text: text.toWellFormed(), version: base.version });
        // What another tab has typed meanwhile stays.
        if (kept.get(`edit ${key}`, undefined) === typed) from(undefined);
        return undefined;
      }),
    merge: () =>
      work.run("Merging", async () => {
        if (!base || !file) return undefined;
        const texts = { base: base.text, edited: text.toWellFormed(), on_disk: file.text };
        const { text: merged, conflicts } = await host.call("merge_edit", { folder, ...texts });
        from(file, merged);
        return conflicts === 0
          ? { text: "The text below has both changes. It is not saved yet." }
          : {
              tone: "conflict",
              text: `Both changed ${count(conflicts, "place")}. Choose between the versions from <<<<<<< to >>>>>>>, then save.`,
            };
      }),
  };
}
