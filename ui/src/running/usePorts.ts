/** The ports that a folder's sessions listen on, and how this device reaches each. */

import { useEffect, useState } from "react";
import { useReins } from "../app/context";
import type { Port } from "../generated/host";

export function usePorts(folder: string) {
  const { host, platform, openLink, report } = useReins();
  const [ports, setPorts] = useState<Port[]>([]);
  useEffect(
    () =>
      host.watch<Port[]>({
        open: (stream) => host.call("watch_ports", { stream, folder }),
        event: setPorts,
        failed: () => setPorts([]),
      }),
    [host, folder],
  );

  function open({ port, exposed }: Port) {
    const follow = (name: string, port: number) => openLink(`http://${name}:${port}/`);
    if (platform.remote) platform.remote.forward(port).then((local) => follow("localhost", local), report);
    else if (!platform.paired) follow("localhost", port);
    else if (exposed) follow(location.hostname, port);
    else
      report(new Error(`Port ${port} is open only to its own machine. Have the server listen on 0.0.0.0.`));
  }

  return { ports, open };
}
