/** Settings → Rules: the person's and each project's rules, a tester for them, and what else the gate does. */

import "./rules.css";
import { FileX2, Folder, User } from "lucide-react";
import { useApp, useLink } from "../app/context";
import { Doctor } from "../doctor/Doctor";
import { Picker } from "../kit/Menu";
import { withTilde } from "../kit/paths";
import { useKeptInMemory } from "../pending/hooks";
import { CopyAgentRules } from "../trust/CopyAgentRules";
import { Coverage, Guards } from "./About";
import { LocalRules, RuleLists } from "./RuleLists";
import { Suggested } from "./Suggested";
import { Tester } from "./Tester";
import { useRules } from "./useRules";

export function RulesPage() {
  const projects = useApp((state) => state.projects);
  const home = useLink((link) => link.info?.home);
  const [chosen, setFolder] = useKeptInMemory<string>("rules.folder", "");
  const folder = projects.find(({ path }) => path === chosen)?.path ?? null;
  return (
    <>
      <p className="muted">
        Rules hold in every chat and terminal and in every mode, Full access too. Deny wins over ask, and ask
        over allow. A change reaches running sessions at once.
      </p>
      <div className="settings-heading">
        <Picker
          label="Whose rules"
          className="outlined"
          value={folder}
          onPick={(folder) => setFolder(folder ?? "")}
          options={[
            { value: null, label: "Your rules", description: "For all your projects", icon: User },
            ...projects.map(({ path, name }) => ({
              value: path,
              label: name,
              description: withTilde(path, home),
              icon: Folder,
            })),
          ]}
        />
      </div>
      <Owned key={folder} folder={folder} />
      <Guards />
      <Coverage />
      <Doctor />
    </>
  );
}

/** Drawn anew for each owner, so that one's rules are never shown, or edited, under another's name. */
function Owned({ folder }: { folder: string | null }) {
  const home = useLink((link) => link.info?.home);
  const { state, error, change, revision } = useRules(folder);
  // The window's banner already tells of the person's own file.
  const problem = error?.message ?? (folder && state?.broken);
  return (
    <>
      {problem && (
        <div className="callout failure rules-broken" role="alert">
          <FileX2 />
          <p>{problem}</p>
        </div>
      )}
      {!state && !error && <p className="loading">Loading…</p>}
      {state && (
        <>
          <RuleLists file={state.file} rules={state.rules} locked={state.broken !== null} onChange={change} />
          <p className="muted rules-note">
            Saved in <code>{withTilde(state.file, home)}</code>.
            {folder && " Its allow rules count only while you trust the project."}
          </p>
        </>
      )}
      {folder && <LocalRules project={folder} />}
      {!folder && <CopyAgentRules />}
      {!folder && <Suggested />}
      <Tester folder={folder} revision={revision} />
    </>
  );
}
