/** Decisions: each tool call that came to the gate, who decided it, and each change of mode. */

import "./log.css";
import { CircleAlert, ScrollText, SearchX } from "lucide-react";
import { useEffect, useState } from "react";
import { useStore } from "zustand";
import { useReins } from "../app/context";
import { TitleBar } from "../app/TitleBar";
import { LOG_RETENTION_DAYS, type LogFilter } from "../generated/host";
import { Empty } from "../kit/Empty";
import { EntryDetail } from "./EntryDetail";
import { Filters } from "./Filters";
import { Rows } from "./Rows";
import { createLog } from "./store";

export function Log() {
  const { host } = useReins();
  const [log] = useState(() => createLog(host));
  const [filter, setFilter] = useState<LogFilter>({});
  const [openId, setOpenId] = useState<number>();
  useEffect(() => log.watch(filter), [log, filter]);
  const { known, error } = useStore(log.store);
  const open = known?.entries.find(({ id }) => id === openId);
  const filtered = Object.values(filter).some(Boolean);

  return (
    <>
      <TitleBar title="Decisions" />
      <Filters filter={filter} onChange={setFilter} />
      {error ? (
        <Empty icon={CircleAlert} title="The log could not be read" text={error.message}>
          <button className="button" onClick={() => setFilter({ ...filter })}>
            Try again
          </button>
        </Empty>
      ) : !known ? (
        <p className="loading">Loading…</p>
      ) : known.entries.length > 0 ? (
        <Rows key={JSON.stringify(filter)} {...known} onOlder={log.readOlder} onOpen={setOpenId} />
      ) : filtered ? (
        <Empty icon={SearchX} title="No decision matches">
          <button className="button" onClick={() => setFilter({})}>
            Clear the filters
          </button>
        </Empty>
      ) : (
        <Empty
          icon={ScrollText}
          title="No decisions yet"
          text="Each tool call that an agent makes appears here, with who or what decided it."
        />
      )}
      <p className="log-foot">
        Kept on the host for {LOG_RETENTION_DAYS} days.
        <span className="wide-only">
          {" "}
          Export with <code>reins log --json</code>.
        </span>
      </p>
      {open && <EntryDetail entry={open} onFilter={setFilter} onClose={() => setOpenId(undefined)} />}
    </>
  );
}
