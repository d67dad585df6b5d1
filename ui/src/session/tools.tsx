/** The views of a space that are not sessions. Each is a tab where there is room, and covers the screen on a phone. */

import { FileDiff, Files } from "lucide-react";
import { useCommand } from "../app/commands";
import { useReins } from "../app/context";
import type { Tool } from "../app/layout";
import type { Task } from "../generated/host";
import { useCan } from "../host/useCan";
import { Boundary } from "../kit/Boundary";
import { lazyView } from "../kit/lazy";
import { Limited } from "../kit/Limited";

export const TOOLS = {
  review: {
    label: "Review",
    icon: FileDiff,
    View: lazyView(async () => (await import("../review/ReviewTab")).ReviewTab),
  },
  files: {
    label: "Files",
    icon: Files,
    View: lazyView(async () => (await import("../files/FilesTab")).FilesTab),
  },
};

export const useHasTools = () => useCan("watch_file");

export function ToolView({ tool, folder, task }: { tool: Tool; folder: string; task?: Task }) {
  const { View } = TOOLS[tool];
  if (!useHasTools())
    return (
      <div className="empty">
        <Limited />
      </div>
    );
  return (
    <Boundary key={tool}>
      <View folder={folder} task={task} />
    </Boundary>
  );
}

export function useToolCommands(space: string, folder: string) {
  const { view, show } = useReins();
  const offered = useHasTools();
  function searchFiles() {
    show({ type: "files", space });
    view.setState({ searchingFiles: true });
  }
  useCommand("review", () => show({ type: "review", space }), { offered });
  useCommand("files", () => show({ type: "files", space }), { offered });
  useCommand("searchFiles", searchFiles, { offered });
  useCommand("goToFile", () => view.setState({ dialog: { type: "file", space, folder } }), { offered });
}
