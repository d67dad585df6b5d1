/** How the link to a remote host stands, and the way to try it again. */

import "./hosts.css";
import { FileX2, Server, Unplug } from "lucide-react";
import { useStore } from "zustand";
import { useLink, useReins } from "../app/context";
import { TitleBar } from "../app/TitleBar";
import type { Link } from "../host/connection";
import { Banner } from "../kit/Banner";
import { Empty } from "../kit/Empty";
import type { RemoteHost } from "../platform/types";

const LABELS: Record<Link["status"], string> = {
  connecting: "Connecting…",
  online: "Connected",
  offline: "Offline",
  refused: "Cannot connect",
};

export function useHostState() {
  const { status, error } = useLink((link) => link);
  const down = status === "offline" || status === "refused";
  return { status, label: LABELS[status], why: down ? (error?.message ?? "The link was lost.") : undefined };
}

export function Retry({ remote }: { remote: RemoteHost }) {
  const { host } = useReins();
  const refused = useLink(({ status }) => status === "refused");
  const trying = useStore(remote.trying);
  return (
    <button
      className="button small"
      disabled={trying}
      onClick={() => (refused ? void host.connect() : host.retryNow())}
    >
      {trying ? "Trying…" : "Try again"}
    </button>
  );
}

/** Stands for the screen of a host that has not answered since the window opened. */
export function Unanswered({ remote }: { remote: RemoteHost }) {
  const { label, why } = useHostState();
  return (
    <>
      <TitleBar title={label} windowTitle={remote.name} />
      {why ? (
        <Empty icon={Unplug} title={`Not connected to ${remote.name}`} text={why}>
          <Retry remote={remote} />
        </Empty>
      ) : (
        <Empty icon={Server} title={`Connecting to ${remote.name}…`} />
      )}
    </>
  );
}

export function HostBanners({ remote }: { remote: RemoteHost }) {
  const { why } = useHostState();
  const settings = useStore(useReins().app, (state) => state?.settings);
  // Until it has answered, its whole screen says so.
  if (!settings) return null;
  return (
    <>
      {why && (
        <Banner icon={Unplug} role="status" action={<Retry remote={remote} />}>
          <strong>Not connected to {remote.name}.</strong> Its agents carry on, and what you see may be out of
          date.
        </Banner>
      )}
      {settings.broken && (
        <Banner key={settings.broken} icon={FileX2} role="alert">
          <strong>The settings file on {remote.name} is broken.</strong> {settings.broken}
        </Banner>
      )}
    </>
  );
}
