import { useEffect, useState } from "react";
import { useReins } from "../app/context";
import type { Changes, ChangesEvent, Discard, HostError } from "../generated/host";

/** The folder's changes, as the host reports them. A folder that comes back is watched anew. */
export function useChanges(folder: string, { gone }: { gone: boolean }) {
  const { host } = useReins();
  const [state, setState] = useState<{ changes?: Changes; discards?: Discard[]; error?: HostError }>({});
  useEffect(
    () =>
      host.watch<ChangesEvent>({
        open: (stream) => host.call("watch_changes", { stream, folder }),
        event: setState,
        failed: (error) => setState({ error }),
      }),
    [host, folder, gone],
  );
  return state;
}
