/** The files that were discarded here, from any device, each of which can be brought back. */

import { History } from "lucide-react";
import { useState } from "react";
import { useReins } from "../app/context";
import type { Discard } from "../generated/host";
import type { Connection } from "../host/connection";
import { Modal } from "../kit/Modal";
import { Visible } from "../kit/Visible";
import { TimeLabel } from "../kit/TimeLabel";
import type { Work } from "../pending/hooks";
import { unlessWarned } from "./Outcome";

export const bringBack = (host: Connection, folder: string, { id, path }: Pick<Discard, "id" | "path">) =>
  unlessWarned("Bring back anyway", async (accepted) => {
    await host.call("undo_discard", { folder, discard: id, accepted });
    return { text: `Brought back ${path}.` };
  });

export function Discards({ folder, discards, work }: { folder: string; discards: Discard[]; work: Work }) {
  const { host } = useReins();
  const [open, setOpen] = useState(false);

  function choose(discard: Discard) {
    setOpen(false);
    void work.run("Bringing back", () => bringBack(host, folder, discard));
  }

  return (
    <>
      <button type="button" className="button quiet small" onClick={() => setOpen(true)}>
        <History />
        {discards.length} discarded
      </button>
      {open && (
        <Modal title="Discarded changes" onClose={() => setOpen(false)}>
          <p className="muted">Each is kept for 30 days.</p>
          <ul className="card rows review-discards">
            {discards.map((discard) => (
              <li key={discard.id}>
                <span className="mono">
                  <Visible text={discard.path} />
                </span>
                <span className="muted">
                  <TimeLabel at={discard.at} />
                </span>
                <button
                  type="button"
                  className="button small"
                  disabled={!!work.doing}
                  onClick={() => choose(discard)}
                >
                  Bring back
                </button>
              </li>
            ))}
          </ul>
        </Modal>
      )}
    </>
  );
}
