import { useApp, useReins } from "../app/context";
import { SHELL, type Task } from "../generated/host";
import { useKept } from "../pending/hooks";

/**
 * The agent that gets a review's comments: the chosen one, else the last that was active in the folder, else a new
 * chat.
 */
export function useRecipient(folder: string, task: Task | undefined) {
  const { platform } = useReins();
  const all = useApp((state) => state.sessions);
  const agents = useApp((state) => state.agents);
  const [chosen, choose] = useKept(`recipient ${folder}`, "");
  const sessions = all
    .filter(
      (session) => session.agent !== SHELL && (task ? session.task === task.id : session.folder === folder),
    )
    .toSorted((a, b) => b.updated - a.updated);
  const session = sessions.find(({ id }) => id === chosen) ?? sessions[0];

  /** The `to` of a job. */
  function address() {
    if (session) return { session: session.id };
    const installed = agents.filter(({ info, presence }) => info.chat && presence.type !== "missing");
    const checked = installed.filter(({ info }) => !info.chat_unchecked);
    const usable = checked.length > 0 ? checked : installed;
    const agent = usable.find(({ info }) => info.id === platform.preferences.get("agent")) ?? usable[0];
    if (!agent) throw new Error("No agent is installed to send this to. See Settings → Agents.");
    return { folder, agent: agent.info.id, surface: "chat" as const };
  }

  return { sessions, session, choose, address };
}
