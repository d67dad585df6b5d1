import type { Launch, LaunchMode } from "../generated/host";
import { describeMode, setBy } from "./describe";

export function ModeName({ mode, enforced }: { mode: LaunchMode; enforced?: boolean }) {
  const { label, icon: Icon, warning } = describeMode(mode, { enforced });
  return (
    <span className="mode-name" data-warning={warning || undefined}>
      <Icon />
      <span className="truncate">{label}</span>
    </span>
  );
}

/** The mode that a launch would get, and why. */
export function LaunchReason({ launch }: { launch: Launch }) {
  return (
    <span className="launch-reason">
      Starts in <ModeName mode={launch.mode} enforced={launch.enforced} />, {setBy(launch)}. {launch.note}
    </span>
  );
}
