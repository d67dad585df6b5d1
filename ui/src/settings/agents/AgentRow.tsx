import { ChevronRight } from "lucide-react";
import { useState } from "react";
import { statusText } from "../../agents/Detection";
import type { Agent } from "../../generated/host";
import { ModeName } from "../../modes/ModeName";
import { useSettings, useShared } from "../context";
import { usePreview } from "../launch/usePreview";
import { AgentForm, mainSurface } from "./AgentForm";

/** The row of an agent with a choice of its own starts open. */
export function AgentRow({ agent, hasChoice }: { agent: Agent; hasChoice: boolean }) {
  const { opened, openRow, closeRow } = useShared();
  const { info, presence } = agent;
  const settings = useSettings();
  const preview = usePreview(settings, {
    agent: info.id,
    surface: mainSurface(info, settings.agents[info.id]),
  });
  // The row stays open when the person clears that choice.
  const [hadChoice, setHadChoice] = useState(false);
  if (hasChoice && !hadChoice) setHadChoice(true);
  const open = opened[info.id] ?? hadChoice;
  return (
    <section aria-label={info.name}>
      <button
        className="agent-head"
        aria-expanded={open}
        onClick={() => (open ? closeRow : openRow)(info.id)}
      >
        <ChevronRight className="chevron" />
        <strong>{info.name}</strong>
        <span className="muted truncate">
          {presence.type === "missing" && !presence.problem && !info.custom ? "" : statusText(agent)}
        </span>
        {preview.type === "ready" ? (
          <ModeName mode={preview.launch.mode} enforced={preview.launch.enforced} />
        ) : (
          <span className="field-error">Cannot launch</span>
        )}
      </button>
      {open && <AgentForm agent={agent} />}
    </section>
  );
}
