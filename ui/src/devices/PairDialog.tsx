/** Chooses what a new device may do, then shows its code. Closing this ends the code. */

import { useEffect, useEffectEvent, useState } from "react";
import { useReins } from "../app/context";
import { DEVICE_ACCESSES, type DeviceAccess, type DeviceList, type Pairing } from "../generated/host";
import { CopyButton } from "../kit/Copy";
import { Refusal, useAttempt } from "../kit/Form";
import { Modal } from "../kit/Modal";
import { Segmented } from "../kit/Segmented";
import { TimeLabel } from "../kit/TimeLabel";
import { Fingerprint } from "./Fingerprint";

/** The light modules around a QR code, which a scanner needs. */
const MARGIN = 4;

export function PairDialog({ list, onClose }: { list: DeviceList; onClose(): void }) {
  const { host } = useReins();
  const [access, setAccess] = useState<DeviceAccess>("approve");
  const [pairing, setPairing] = useState<Pairing>();
  const { error, attempt } = useAttempt();
  // The pairing reply and the device list arrive in either order. So a code has ended only if the list had it and
  // no longer does.
  const [listed, setListed] = useState<string[]>([]);
  if (list.awaited && !listed.includes(list.awaited)) setListed([...listed, list.awaited]);
  const device = pairing?.device;
  const paired = list.devices.some(({ id }) => id === device);
  const ended = device !== undefined && listed.includes(device) && list.awaited !== device;

  const close = useEffectEvent(onClose);
  useEffect(() => {
    if (paired) close();
  }, [paired]);
  useEffect(() => {
    // It expires by itself if the host cannot be told.
    return device ? () => void host.call("cancel_pairing", { device }).catch(() => undefined) : undefined;
  }, [host, device]);

  const start = () => attempt(() => host.call("start_pairing", { access }).then(setPairing));

  const chosen = DEVICE_ACCESSES.find(({ value }) => value === access);
  return (
    <Modal title="Pair a device" onClose={onClose}>
      {pairing && !ended ? (
        <div className="pairing">
          <Qr rows={pairing.qr} />
          <p>
            Scan this, or open <strong>{pairing.entrance.url}</strong> and type
          </p>
          <p className="pairing-code">
            <code>{pairing.code}</code>
            <CopyButton text={pairing.link} label="Copy the link" />
          </p>
          <p className="muted">
            {chosen?.label} · Works once, until <TimeLabel at={pairing.expires} />
          </p>
          {pairing.entrance.generated && <Fingerprint entrance={pairing.entrance} />}
        </div>
      ) : (
        <>
          {ended && !paired && <p role="status">That code has ended, and no device was paired.</p>}
          <Segmented label="Access" value={access} options={DEVICE_ACCESSES} onPick={setAccess} />
          <p className="muted pairing-access">{chosen?.description}</p>
          <Refusal error={error} />
          <footer>
            <button className="button primary" data-autofocus onClick={start}>
              Show a code
            </button>
          </footer>
        </>
      )}
    </Modal>
  );
}

/** Black on white in every theme, which is what scanners expect. */
function Qr({ rows }: { rows: string[] }) {
  const size = rows.length + 2 * MARGIN;
  const runs = rows.flatMap((row, y) =>
    [...row.matchAll(/1+/g)].map(
      ({ 0: run, index }) => `M${index + MARGIN} ${y + MARGIN + 0.5}h${run.length}`,
    ),
  );
  return (
    <svg
      className="qr"
      role="img"
      aria-label="QR code"
      viewBox={`0 0 ${size} ${size}`}
      shapeRendering="crispEdges"
    >
      <rect width={size} height={size} fill="white" />
      <path d={runs.join("")} stroke="black" />
    </svg>
  );
}
