/** The account that a project's new sessions get, for each agent that has named ones. */

import { AccountPicker } from "../agents/AccountPicker";
import { useApp } from "../app/context";
import { DEFAULT_ACCOUNT, type AgentInfo } from "../generated/host";
import { useCall } from "../host/useCall";
import { splitPath } from "../kit/paths";
import { useChange, useSettings } from "./context";
import { Setting } from "./Setting";

export function ProjectAccounts({ projects }: { projects: string[] }) {
  const chosen = useSettings().projects;
  const agents = useApp((state) => state.agents);
  const rows = projects.flatMap((project) =>
    agents
      .filter(({ info, accounts }) => accounts?.length || chosen[project]?.accounts?.[info.id])
      .map(({ info }) => <ProjectAccount key={`${info.id} ${project}`} project={project} info={info} />),
  );
  return rows.length > 0 && <div className="card rows">{rows}</div>;
}

function ProjectAccount({ project, info }: { project: string; info: AgentInfo }) {
  const [agent, label] = [info.id, `${info.name} account for ${splitPath(project)[1] || project}`];
  const settings = useSettings();
  const change = useChange();
  const request = {
    agent,
    folder: project,
    surface: "terminal",
    mode: null,
    args: null,
    own_args: null,
  } as const;
  // A project around this one may have chosen for it.
  const launch = useCall(
    "explain_launch",
    { request: { ...request, shell: null, prompt: null, conversation: null } },
    settings,
  );
  const account = settings.projects[project]?.accounts?.[agent] ?? launch.value?.account;
  return (
    <Setting name={label} text="For its new sessions.">
      <AccountPicker
        label={label}
        className="outlined"
        align="end"
        agent={agent}
        account={account === DEFAULT_ACCOUNT ? undefined : account}
        onPick={(account) => change({ type: "project_account", project, agent, account })}
      />
    </Setting>
  );
}
