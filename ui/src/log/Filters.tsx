import { X } from "lucide-react";
import { useApp } from "../app/context";
import type { LogFilter } from "../generated/host";
import { Picker, type Option } from "../kit/Menu";
import { titleOf } from "../session/describe";
import { DECIDERS, OUTCOMES } from "./describe";

function optionsOf<Value extends string>(any: string, table: Record<Value, Omit<Option<Value>, "value">>) {
  const values = Object.keys(table) as Value[];
  return [{ value: null, label: any }, ...values.map((value) => ({ value, ...table[value] }))];
}

export function Filters({ filter, onChange }: { filter: LogFilter; onChange(filter: LogFilter): void }) {
  const projects = useApp((state) => state.projects);
  const session = useApp((state) => state.sessions.find(({ id }) => id === filter.session));
  return (
    <div className="log-filters" role="search">
      <input
        className="input"
        type="search"
        aria-label="Search the decisions"
        placeholder="Search commands, paths and rules"
        value={filter.text ?? ""}
        onChange={(event) => onChange({ ...filter, text: event.target.value || null })}
      />
      <Picker
        label="Outcome"
        value={filter.outcome ?? null}
        options={optionsOf("Any outcome", OUTCOMES)}
        onPick={(outcome) => onChange({ ...filter, outcome })}
      />
      <Picker
        label="Decided by"
        value={filter.decider ?? null}
        options={optionsOf("By anyone", DECIDERS)}
        onPick={(decider) => onChange({ ...filter, decider })}
      />
      <Picker
        label="Project"
        value={filter.folder ?? null}
        options={[
          { value: null, label: "All projects" },
          ...projects.map(({ path, name }) => ({ value: path, label: name })),
        ]}
        onPick={(folder) => onChange({ ...filter, folder })}
      />
      {filter.session && (
        <button
          className="button small"
          title="Show all sessions"
          onClick={() => onChange({ ...filter, session: null })}
        >
          <span className="truncate">Only {session ? titleOf(session) : "one session"}</span>
          <X />
        </button>
      )}
    </div>
  );
}
