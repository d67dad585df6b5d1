/** How each kind of tool call is named: in its folded line, and as the question of an approval. */

import { Bot, FilePen, FileText, Globe, Search, Terminal, Wrench, type LucideIcon } from "lucide-react";
import type { Action, ChangeKind } from "../../generated/host";

interface Wording {
  icon: LucideIcon;
  label: string;
  subject: string;
  question: string;
  /** The subject is a sentence, not code. */
  prose?: boolean;
}

export const CHANGE_VERBS: Record<ChangeKind, string> = { write: "Write", update: "Edit", delete: "Delete" };

const NOUNS: Record<Action["type"], [one: string, several: string]> = {
  command: ["command", "commands"],
  edit: ["edit", "edits"],
  read: ["read", "reads"],
  search: ["search", "searches"],
  fetch: ["fetch", "fetches"],
  subagent: ["subagent", "subagents"],
  other: ["other tool", "other tools"],
};

export function describeAction(action: Action, short: (path: string) => string): Wording {
  switch (action.type) {
    case "command":
      return { icon: Terminal, label: "Run", subject: action.command, question: "Run this command?" };
    case "edit": {
      const [first, ...others] = action.changes;
      const label = first && others.length === 0 ? CHANGE_VERBS[first.kind] : "Change";
      const subject = action.changes.map(({ path }) => short(path)).join(", ");
      return {
        icon: FilePen,
        label,
        subject,
        question: `${label} ${others.length ? `these ${others.length + 1} files` : "this file"}?`,
      };
    }
    case "read":
      return { icon: FileText, label: "Read", subject: short(action.path), question: "Read this file?" };
    case "search": {
      const subject = action.path ? `${action.query} in ${short(action.path)}` : action.query;
      return { icon: Search, label: "Search", subject, question: "Run this search?" };
    }
    case "fetch":
      return { icon: Globe, label: "Fetch", subject: action.url, question: "Fetch this address?" };
    case "subagent":
      return {
        icon: Bot,
        label: "Subagent",
        subject: action.description,
        question: "Start this subagent?",
        prose: true,
      };
    case "other":
      return { icon: Wrench, label: "Use", subject: action.name, question: "Use this tool?" };
  }
}

/** Such as "2 reads, 3 commands, 1 edit", in the order in which each kind first came. */
export function summarize(actions: Action[]) {
  const counts = new Map<Action["type"], number>();
  for (const { type } of actions) counts.set(type, (counts.get(type) ?? 0) + 1);
  return [...counts].map(([type, count]) => `${count} ${NOUNS[type][count === 1 ? 0 : 1]}`).join(", ");
}
