/** An agent's named accounts: a config folder each, with its own sign-in, settings and history. */

import { Plus, X } from "lucide-react";
import { useState } from "react";
import { SIGN_IN } from "../../agents/Detection";
import type { Account, Agent } from "../../generated/host";
import { CommandLine } from "../../kit/Copy";
import { Form, Refusal } from "../../kit/Form";
import { IconButton } from "../../kit/IconButton";
import { Confirm } from "../../kit/Modal";
import { useKeptInMemory } from "../../pending/hooks";
import { useChange, useSettings } from "../context";

const isSame = (one: string | undefined, other: string) => one?.toLowerCase() === other.toLowerCase();

export function Accounts({ agent: { info, accounts = [] } }: { agent: Agent }) {
  const agent = info.id;
  const change = useChange();
  const [added, setAdded] = useKeptInMemory<{ name: string; folder: string } | undefined>(
    `account ${agent}`,
    undefined,
  );
  const name = added?.name.trim() ?? "";
  const usualFolder = `~/.${agent}-${name || "work"}`;
  const isTaken = accounts.some((account) => isSame(account.name, name));
  async function add() {
    const folder = added?.folder.trim() || usualFolder;
    if (await change({ type: "agent_account", agent, name, folder })) setAdded(undefined);
  }
  return (
    <div className="variables" role="group" aria-label="Accounts">
      {accounts.map((account) => (
        <AccountRow key={account.name} agent={agent} account={account} />
      ))}
      {added ? (
        <Form
          className="variable"
          onKeyDown={({ key }) => key === "Escape" && setAdded(undefined)}
          onSubmit={add}
        >
          <input
            className="input"
            aria-label="Account name"
            placeholder="work"
            autoFocus
            autoCapitalize="none"
            spellCheck={false}
            value={added.name}
            onChange={({ target }) => setAdded({ ...added, name: target.value })}
          />
          <input
            className="input mono"
            aria-label="Account folder"
            placeholder={usualFolder}
            autoCapitalize="none"
            spellCheck={false}
            value={added.folder}
            onChange={({ target }) => setAdded({ ...added, folder: target.value })}
          />
          <button className="button" disabled={!name || isTaken}>
            Add
          </button>
        </Form>
      ) : (
        <button className="button quiet" onClick={() => setAdded({ name: "", folder: "" })}>
          <Plus />
          Add an account
        </button>
      )}
      {isTaken && <Refusal error={{ message: "There is an account of that name already." }} />}
    </div>
  );
}

function AccountRow({
  agent,
  account: { name, sign_in, sign_in_command },
}: {
  agent: string;
  account: Account;
}) {
  const change = useChange();
  const { agents, projects } = useSettings();
  const [removing, setRemoving] = useState(false);
  const folder = agents[agent]?.accounts?.[name];
  const users = Object.keys(projects).filter((path) => isSame(projects[path]?.accounts?.[agent], name));
  const remove = () =>
    change(
      { type: "agent_account", agent, name, folder: null },
      ...users.map((project) => ({ type: "project_account", project, agent, account: null }) as const),
    );
  return (
    <>
      <div className="variable">
        <code className="truncate">{name}</code>
        <span className="muted truncate" title={folder}>
          {[sign_in && SIGN_IN[sign_in], folder].filter(Boolean).join(" · ")}
        </span>
        <IconButton icon={X} label={`Remove ${name}`} onClick={() => setRemoving(true)} />
      </div>
      {sign_in && sign_in !== "signed_in" && sign_in_command && <CommandLine command={sign_in_command} />}
      {removing && (
        <Confirm
          title={`Remove ${name}?`}
          action="Remove"
          danger
          onConfirm={remove}
          onClose={() => setRemoving(false)}
        >
          Its folder stays, and is no longer guarded. Its sessions cannot start again until they are given
          another account, or you add this one back.
          {users.length > 0 && " The projects that chose it go back to the default account."}
        </Confirm>
      )}
    </>
  );
}
