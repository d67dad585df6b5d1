import { useState } from "react";
import { useReins } from "../app/context";
import { FolderDialog } from "./FolderDialog";

/** Asks for a folder, with the system's dialog where there is one, and adds it as a project. Draw `dialog`. */
export function useFolderChooser(onChosen: (folder: string) => void) {
  const { platform, host, report } = useReins();
  const [browsing, setBrowsing] = useState(false);

  async function choose(path: string | null) {
    if (path === null) return;
    const project = await host.call("add_project", { path });
    setBrowsing(false);
    onChosen(project.path);
  }

  return {
    open: () =>
      platform.pickFolder ? void platform.pickFolder().then(choose).catch(report) : setBrowsing(true),
    dialog: browsing && <FolderDialog onChoose={choose} onClose={() => setBrowsing(false)} />,
  };
}
