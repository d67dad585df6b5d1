import { useApp } from "../app/context";

/** Names what is kept for a folder. A new task can get the folder of a deleted one, but not its drafts. */
export const useWorkspaceId = (folder: string) =>
  useApp(({ tasks }) => tasks.find((task) => task.folder === folder)?.id ?? folder);
