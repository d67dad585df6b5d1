/** Each plan's limits, and what sessions have used by day, agent and task. */

import "./usage.css";
import { useState } from "react";
import { withAccount } from "../agents/useAgent";
import { useApp, useLink } from "../app/context";
import type { UsageTotal } from "../generated/host";
import { useCall } from "../host/useCall";
import { Refusal } from "../kit/Form";
import { splitPath } from "../kit/paths";
import { cost, tokens } from "../timeline/describe";
import { describeWindow, moment } from "./describe";

const DAYS = 30;
const DAY_MS = 86_400_000;

const sum = (total: UsageTotal | undefined) => (total ? total.input_tokens + total.output_tokens : 0);

export function UsagePage() {
  const [opened] = useState(() => new Date());
  const ahead_minutes = -opened.getTimezoneOffset();
  const atWork = useApp(({ sessions }) => sessions.filter(({ status }) => status === "working").length);
  const agents = useApp((state) => state.agents);
  const online = useLink((link) => link.status === "online");
  const { value, error } = useCall("read_usage", { days: DAYS, ahead_minutes }, atWork);
  if (error) return <Refusal error={error} />;
  if (!value) return <p className="muted">{online ? "Adding up…" : "Usage shows once the link is back."}</p>;

  const nameOf = (id: string) => agents.find(({ info }) => info.id === id)?.info.name ?? id;
  const today = opened.getTime() + ahead_minutes * 60_000;
  return (
    <>
      <section className="card usage-card" aria-label="Limits">
        <h3>Limits</h3>
        {value.limits.length === 0 && (
          <p className="muted">An agent that is signed in to a plan reports its limits during a chat.</p>
        )}
        {value.limits.flatMap(({ agent, account, windows, reported }) =>
          windows.map((window) => (
            <label
              key={[agent, account, window.name].join()}
              className="usage-limit"
              title={`As of ${moment(reported)}`}
            >
              <span>
                {withAccount(nameOf(agent), account)}, {window.name}
              </span>
              <span className="muted">{describeWindow(window)}</span>
              <progress max={100} value={window.used_percent} />
            </label>
          )),
        )}
      </section>
      <section className="card usage-card" aria-label="Totals">
        <h3>The last {DAYS} days</h3>
        {value.days.length === 0 ? (
          <p className="muted">No session has used anything.</p>
        ) : (
          <>
            <Chart days={value.days} today={today} />
            <Totals label="Agent" totals={value.agents} nameOf={nameOf} />
            <Totals
              label="Task or project"
              totals={value.tasks}
              nameOf={(name) => (/^(\/|\w:)/.test(name) ? splitPath(name)[1] : name)}
            />
          </>
        )}
      </section>
    </>
  );
}

function Chart({ days, today }: { days: UsageTotal[]; today: number }) {
  const most = Math.max(1, ...days.map(sum));
  const dates = Array.from({ length: DAYS }, (_, at) =>
    new Date(today - (DAYS - 1 - at) * DAY_MS).toISOString().slice(0, 10),
  );
  const describe = (day: UsageTotal) =>
    `${day.name}: ${tokens(sum(day))} tokens${day.cost_usd ? `, ${cost(day.cost_usd)}` : ""}`;
  return (
    <figure className="usage-chart">
      <div role="img" aria-label={days.map(describe).join("; ")}>
        {dates.map((date) => {
          const day = days.find(({ name }) => name === date);
          return (
            <span key={date} title={day && describe(day)} style={{ height: `${(100 * sum(day)) / most}%` }} />
          );
        })}
      </div>
      <figcaption className="muted">Tokens a day, up to {tokens(most)}. Today is last.</figcaption>
    </figure>
  );
}

function Totals({
  label,
  totals,
  nameOf,
}: {
  label: string;
  totals: UsageTotal[];
  nameOf(name: string): string;
}) {
  return (
    <table className="usage-totals">
      <thead>
        <tr>
          {[label, "Turns", "Tokens", "Cost"].map((title) => (
            <th key={title}>{title}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {totals.map((total, at) => (
          <tr key={at}>
            <td>{nameOf(total.name)}</td>
            <td>{total.turns}</td>
            <td>{tokens(sum(total))}</td>
            <td>{total.cost_usd === null ? "–" : cost(total.cost_usd)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
