import { Copy } from "lucide-react";
import type { Task } from "../generated/host";
import { ActionMenu } from "../kit/Menu";

export function TaskMenu({ task }: { task: Task }) {
  const copy = { label: "Copy path", icon: Copy, run: () => void navigator.clipboard.writeText(task.folder) };
  return <ActionMenu label={`Actions for task ${task.name}`} actions={[copy]} />;
}
