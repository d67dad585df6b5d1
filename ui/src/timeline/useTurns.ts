/** A session's ended turns, and the rewind that can be undone, as the host keeps them current. */

import { useEffect, useState } from "react";
import { useReins } from "../app/context";
import type { LastRewind, Turn, TurnsEvent } from "../generated/host";
import { useCan } from "../host/useCan";

export interface Turns {
  /** Oldest first. */
  all: Turn[];
  lastRewind: LastRewind | null;
}

function applied(turns: Turns | undefined, event: TurnsEvent): Turns | undefined {
  if (event.type === "snapshot") return { all: event.turns, lastRewind: event.last_rewind };
  if (!turns) return turns;
  if (event.type === "rewound") return { ...turns, lastRewind: event.last_rewind };
  const others = turns.all.filter(({ number }) => number !== event.turn.number);
  return { ...turns, all: [...others, event.turn].sort((a, b) => a.number - b.number) };
}

export function useTurns(session: string) {
  const { host } = useReins();
  const known = useCan("watch_turns");
  const [turns, setTurns] = useState<Turns>();
  useEffect(() => {
    if (!known) return undefined;
    return host.watch<TurnsEvent>({
      open: (stream) => host.call("watch_turns", { stream, session }),
      event: (event) => setTurns((turns) => applied(turns, event)),
      // The session's own view says what is wrong with it.
      failed: () => setTurns({ all: [], lastRewind: null }),
    });
  }, [host, session, known]);
  return turns;
}
