/** Whether one project's sessions are monitored, where the host has a monitor. */

import { CornerDownRight, ShieldCheck, ShieldOff } from "lucide-react";
import { Picker } from "../kit/Menu";
import { useChange, useSettings } from "./context";

const CHOICES = { default: null, on: true, off: false };

export function ProjectMonitor({ project, name }: { project: string; name: string }) {
  const { projects, monitor = true, monitor_support } = useSettings();
  const change = useChange();
  if (monitor_support.type !== "available") return null;
  const own = projects[project]?.monitor;
  return (
    <Picker<keyof typeof CHOICES>
      label={`Monitor for ${name}`}
      className="outlined"
      align="end"
      value={own === undefined ? "default" : own ? "on" : "off"}
      onPick={(choice) => change({ type: "monitor", project, on: CHOICES[choice] })}
      options={[
        {
          value: "default",
          label: "Default",
          description: "Follows Settings → Rules.",
          icon: CornerDownRight,
        },
        { value: "on", label: "On", description: "Rules hold for every program here.", icon: ShieldCheck },
        {
          value: "off",
          label: "Off",
          description: "Rules reach only the calls of agents with a hook.",
          icon: ShieldOff,
        },
      ]}
    >
      {(own ?? monitor) ? "Monitor on" : "Monitor off"}
    </Picker>
  );
}
