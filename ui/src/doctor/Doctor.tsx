/** Runs the doctor when asked, and shows which promises hold on each installed agent. */

import "./doctor.css";
import { CircleAlert, CircleCheck, CircleMinus, CircleX, Stethoscope } from "lucide-react";
import { useReins } from "../app/context";
import type { AgentReport, DoctorReport, Finding } from "../generated/host";
import { useKept, useWork } from "../pending/hooks";
import { Setting } from "../settings/Setting";

const RESULTS = {
  holds: { word: "Holds", Icon: CircleCheck },
  fails: { word: "Fails", Icon: CircleX },
  skipped: { word: "Skipped", Icon: CircleMinus },
};

export function Doctor() {
  const { host } = useReins();
  const work = useWork("doctor", "Doctor");
  const [last, setLast] = useKept<{ at: number; report: DoctorReport } | undefined>("doctor.last", undefined);
  const running = work.doing !== undefined;
  const report = last?.report;
  const error = work.outcome?.code && [work.outcome.text, work.outcome.output].join("\n");

  function start() {
    setLast(undefined);
    void work.run("The check", async () => {
      const report = await host.call("run_doctor", {});
      setLast({ at: Date.now(), report });
      return { text: "Its report is in Settings → Rules.", tone: report.holds ? undefined : "failure" };
    });
  }

  return (
    <section className="card rows doctor" aria-label="Doctor">
      <Setting
        name="Doctor"
        text="Tries the modes and the gate on your installed agents, in a throwaway home. It costs no tokens."
      >
        <button className="button" disabled={running} onClick={start}>
          <Stethoscope />
          {running ? "Running…" : "Run the doctor"}
        </button>
      </Setting>
      {error && (
        <p data-result="fails" role="alert">
          <CircleAlert />
          {error}
        </p>
      )}
      {report && <Verdict report={report} />}
      {last && <p className="muted">Checked {new Date(last.at).toLocaleString()}.</p>}
      {report?.agents.map((agent) => (
        <Agent key={agent.agent} agent={agent} />
      ))}
    </section>
  );
}

function Verdict({ report }: { report: DoctorReport }) {
  const checked = report.agents.some((agent) => !agent.missing);
  const result = !checked ? "skipped" : report.holds ? "holds" : "fails";
  const { Icon } = RESULTS[result];
  const text = {
    holds: "Every promise that was checked holds.",
    fails: "Not every promise holds. Check the agent's Command and version, and update Reins.",
    skipped: "There is no agent to check.",
  };
  return (
    <p data-result={result} role="status">
      <Icon />
      {text[result]}
    </p>
  );
}

function Agent({ agent }: { agent: AgentReport }) {
  if (agent.missing) return <p className="muted">{agent.missing}</p>;
  // Many cells often fail for one reason, which is shown once, as a note.
  const findings = agent.checks.flatMap((check) => [check.chat, check.terminal]);
  const notes = [...new Set(findings.flatMap((finding) => ("why" in finding ? [finding.why] : [])))];
  return (
    <div>
      <table aria-label={agent.name}>
        <thead>
          <tr>
            <th title={agent.command.join(" ")}>
              {agent.name} <span className="muted">{agent.version}</span>
            </th>
            <th>Chat</th>
            <th>Terminal</th>
          </tr>
        </thead>
        <tbody>
          {agent.checks.map((check) => (
            <tr key={check.id}>
              <td>{check.promise}</td>
              <Cell finding={check.chat} notes={notes} />
              <Cell finding={check.terminal} notes={notes} />
            </tr>
          ))}
        </tbody>
      </table>
      {notes.length > 0 && (
        <ol className="muted">
          {notes.map((note) => (
            <li key={note}>{note}</li>
          ))}
        </ol>
      )}
    </div>
  );
}

function Cell({ finding, notes }: { finding: Finding; notes: string[] }) {
  const { word, Icon } = RESULTS[finding.result];
  return (
    <td>
      <span data-result={finding.result}>
        <Icon />
        {word}
        {"why" in finding && <sup>{notes.indexOf(finding.why) + 1}</sup>}
      </span>
    </td>
  );
}
