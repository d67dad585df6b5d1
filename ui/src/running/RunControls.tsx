/** In the title bar: the project's scripts, and links to the ports that the sessions here listen on. */

import "./running.css";
import { ChevronDown, ExternalLink, Play } from "lucide-react";
import { useState } from "react";
import { useReins } from "../app/context";
import { useNarrow } from "../app/media";
import type { Task } from "../generated/host";
import { toHostError } from "../host/errors";
import { useCall } from "../host/useCall";
import { IconButton } from "../kit/IconButton";
import { ActionMenu } from "../kit/Menu";
import { usePaletteActions } from "../palette/actions";
import { TrustDialog } from "../trust/TrustDialog";
import { useProjectRevision } from "../trust/useTrust";
import { usePorts } from "./usePorts";

const RUN = "run";
/** Further ports are in the menu. */
const LINKS_IN_BAR = 3;

export function RunControls({ folder, task }: { folder: string; task?: Task }) {
  const { host, show, report, app, apply } = useReins();
  const narrow = useNarrow();
  const { revision } = useProjectRevision();
  const scripts =
    useCall("get_project_file", { project: task?.project ?? folder }, revision).value?.scripts ?? {};
  const { ports, open } = usePorts(task?.worktree ?? folder);
  /** The script that waits for the person's trust. */
  const [untrusted, setUntrusted] = useState<string>();

  async function start(name: string) {
    try {
      const session = await host.call("run_script", { folder, name });
      // A reply can arrive before the event that lists what it made.
      if (!app.getState()?.sessions.some(({ id }) => id === session.id)) apply({ type: "session", session });
      show({ type: "session", id: session.id });
    } catch (thrown) {
      if (toHostError(thrown).code === "untrusted") setUntrusted(name);
      else report(thrown);
    }
  }

  const inBar = narrow ? [] : ports.slice(0, LINKS_IN_BAR);
  const hasButton = !narrow && RUN in scripts;
  const actions = [
    ...Object.keys(scripts)
      .filter((name) => !hasButton || name !== RUN)
      .toSorted((a, b) => Number(b === RUN) - Number(a === RUN))
      .map((name) => ({ label: name === RUN ? "Run" : `Run ${name}`, icon: Play, run: () => start(name) })),
    ...ports
      .slice(inBar.length)
      .map((it) => ({ label: `Open port ${it.port}`, icon: ExternalLink, run: () => open(it) })),
  ];
  usePaletteActions("Scripts", [
    hasButton && { label: "Run", icon: Play, run: () => start(RUN) },
    ...actions,
  ]);
  return (
    <>
      {inBar.map((it) => (
        <button
          key={it.port}
          type="button"
          className="button quiet small port-link"
          aria-label={`Open port ${it.port}`}
          onClick={() => open(it)}
        >
          :{it.port}
          <ExternalLink />
        </button>
      ))}
      {hasButton && (
        <IconButton icon={Play} label="Run" title={`Run: ${scripts[RUN]}`} onClick={() => start(RUN)} />
      )}
      <ActionMenu label="Scripts and ports" icon={hasButton ? ChevronDown : Play} actions={actions} />
      {untrusted !== undefined && (
        <TrustDialog
          folder={folder}
          onClose={() => setUntrusted(undefined)}
          onTrusted={() => start(untrusted)}
        />
      )}
    </>
  );
}
