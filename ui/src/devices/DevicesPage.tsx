/** Settings → Devices. The computer lists and manages them; a device sees only itself. */

import "./devices.css";
import { CircleAlert, Pencil, Plus, Smartphone } from "lucide-react";
import { useEffect, useState } from "react";
import { useReins } from "../app/context";
import { DEVICE_ACCESSES, type Device, type DeviceList, type DeviceEndpoint } from "../generated/host";
import { useCall } from "../host/useCall";
import { useCan } from "../host/useCan";
import { CopyButton } from "../kit/Copy";
import { Empty } from "../kit/Empty";
import { IconButton } from "../kit/IconButton";
import { Picker } from "../kit/Menu";
import { Confirm } from "../kit/Modal";
import { RenameDialog } from "../kit/RenameDialog";
import { spellOut } from "../kit/Visible";
import { TimeLabel } from "../kit/TimeLabel";
import { Setting } from "../settings/Setting";
import { Fingerprint } from "./Fingerprint";
import { PairDialog } from "./PairDialog";
import { PushSetting } from "./PushSetting";

const ACCESSES = DEVICE_ACCESSES.map((access) => ({ ...access, warning: access.value === "control" }));

export function DevicesPage() {
  const { platform } = useReins();
  const manages = useCan("watch_devices");
  if (manages) return <AllDevices />;
  return platform.paired ? <ThisDevice /> : <p className="muted">This host cannot pair devices.</p>;
}

function ThisDevice() {
  const device = useCall("get_own_device", {}).value?.device;
  const access = ACCESSES.find(({ value }) => value === device?.access);
  return (
    <>
      <p className="muted">Devices are paired, limited and revoked on the computer.</p>
      {device && (
        <div className="card rows">
          <Setting name={spellOut(device.name)} text={access?.description}>
            <span className="tag">{access?.label}</span>
          </Setting>
          <PushSetting />
        </div>
      )}
    </>
  );
}

function AllDevices() {
  const { host, report } = useReins();
  const [list, setList] = useState<DeviceList>();
  const [pairing, setPairing] = useState(false);
  useEffect(
    () =>
      host.watch({
        open: (stream) => host.call("watch_devices", { stream }),
        event: setList,
        failed: report,
      }),
    [host, report],
  );
  if (!list) return <p className="loading">Loading…</p>;
  const pair = (
    <button className="button primary" onClick={() => setPairing(true)}>
      <Plus />
      Pair a device
    </button>
  );
  return (
    <>
      {list.problem && (
        <p className="callout" role="alert">
          <CircleAlert />
          {list.problem}
        </p>
      )}
      {list.devices.length === 0 ? (
        <div className="card">
          <Empty
            icon={Smartphone}
            title="No device is paired"
            text="Follow your agents and answer their requests from a phone. Until you pair one, Reins does not listen on your network."
          >
            {pair}
          </Empty>
        </div>
      ) : (
        <>
          <div className="settings-heading">
            <p className="muted">Reins keeps running and listening while a device is paired.</p>
            {pair}
          </div>
          <ul className="card rows" aria-label="Devices">
            {list.devices.map((device) => (
              <DeviceRow key={device.id} device={device} />
            ))}
          </ul>
          {list.entrance && <Address entrance={list.entrance} />}
        </>
      )}
      {pairing && <PairDialog list={list} onClose={() => setPairing(false)} />}
    </>
  );
}

function DeviceRow({
  device: { id, name, access, connected, last_seen, push, push_problem },
}: {
  device: Device;
}) {
  const { run } = useReins();
  const [revoking, setRevoking] = useState(false);
  const [renaming, setRenaming] = useState(false);
  const renames = useCan("rename_device");
  const shown = spellOut(name);
  return (
    <li className="device">
      <Setting
        name={shown}
        text={
          <>
            {connected ? (
              <span className="device-connected">Connected</span>
            ) : (
              <>
                Last seen <TimeLabel at={last_seen} />
              </>
            )}
            {push && " · Gets push notifications"}
            {push_problem && ` · Push does not reach it. ${push_problem}`}
          </>
        }
      >
        <div className="setting-tools">
          {renames && (
            <IconButton icon={Pencil} label={`Rename ${shown}`} onClick={() => setRenaming(true)} />
          )}
          <Picker
            className="outlined"
            align="end"
            label={`Access of ${shown}`}
            value={access}
            options={ACCESSES}
            onPick={(access) => run("set_device_access", { device: id, access })}
          />
          <button className="button quiet" aria-label={`Revoke ${shown}`} onClick={() => setRevoking(true)}>
            Revoke
          </button>
        </div>
      </Setting>
      {renaming && (
        <RenameDialog
          title="Rename device"
          label="Name"
          kept={`name.${id}`}
          name={name}
          onRename={(name) => run("rename_device", { device: id, name })}
          onClose={() => setRenaming(false)}
        />
      )}
      {revoking && (
        <Confirm
          title={`Revoke ${shown}?`}
          action="Revoke"
          danger
          onConfirm={() => run("revoke_device", { device: id })}
          onClose={() => setRevoking(false)}
        >
          It is disconnected at once, and needs a new code to come back.
        </Confirm>
      )}
    </li>
  );
}

function Address({ entrance }: { entrance: DeviceEndpoint }) {
  const { url, listening, fingerprint } = entrance;
  return (
    <div className="card rows">
      <Setting
        name="Address"
        text={
          <>
            Devices open <code>{url}</code>. Reins listens {!fingerprint && "for your proxy"} on{" "}
            <code>{listening}</code>. Change this under <code>[devices]</code> in the settings file.
          </>
        }
      >
        <CopyButton text={url} label="Copy the address" />
      </Setting>
      {fingerprint && <Setting name="Certificate" text={<Fingerprint entrance={entrance} />} />}
    </div>
  );
}
